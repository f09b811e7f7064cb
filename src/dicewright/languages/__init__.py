"""Ways to write a rule other than in Python: dice notation, AnyDice programs, random tables and ability files."""
