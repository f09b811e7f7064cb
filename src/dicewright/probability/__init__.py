"""Dice, odds, pool kernels, chains and matrix games. Nothing here does I/O."""
