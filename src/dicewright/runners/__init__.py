"""`Mechanic`, and its ways to run: exact odds, solving, playing and simulating."""
