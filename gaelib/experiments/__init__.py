"""Running grids of experiments and keeping their records."""
