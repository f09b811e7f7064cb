"""The odds of a plan, by arithmetic on whole distributions."""
