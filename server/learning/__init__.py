"""Suggesting and training for a collection, and the models that result."""
