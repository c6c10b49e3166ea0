"""Filings, releases, calls and your own files: their passages, and what the desk reads from them."""
