"""From a syntax tree to its outputs."""
