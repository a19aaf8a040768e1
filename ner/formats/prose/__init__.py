"""Formats of running text with no labels, which is cut into sentences."""
