"""The speed benchmark: gaelib beside plain PyTorch Geometric, each in a process of its own."""
