"""What is particular to the two papers: quoted figures, verdicts, and the runs that they lack."""
