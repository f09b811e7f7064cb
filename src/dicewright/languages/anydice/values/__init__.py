"""What a program computes with: numbers, sequences and dice, and the bounds on their size."""
