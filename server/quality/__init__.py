"""Checking a collection's files and labels, and repairing offsets."""
