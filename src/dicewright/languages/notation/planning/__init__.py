"""From a syntax tree to a plan: what each dialect makes of the text, and what is refused before rolling."""
