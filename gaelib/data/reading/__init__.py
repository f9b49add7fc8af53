"""Turning files, tables and networkx graphs into PyG graphs."""
