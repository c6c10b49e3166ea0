"""Thin adapters over the model APIs, and prices. No Django."""
