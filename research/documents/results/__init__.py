"""The results card: what an earnings release reports, read from its tables and checked against itself."""
