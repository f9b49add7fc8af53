"""Scoring a pair of nodes from the graph around it: the parts of PathGAE and the link floors."""
