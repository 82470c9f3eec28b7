"""Random numbers: the generators of NumPy and Python, and their distributions."""
