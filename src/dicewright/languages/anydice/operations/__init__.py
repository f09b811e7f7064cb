"""What the operators and built-in functions do to values, under a program's settings."""
