"""Questions about mechanics, as every front asks them: targets, sweeps, comparisons, tuning and claims."""
