"""Data sets and users' graphs, as PyG objects."""
