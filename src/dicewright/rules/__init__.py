"""What a rule is written with, and the protocol that a runner answers."""
