"""Plumbing: safe file access, optional extras and the garbage collector."""
