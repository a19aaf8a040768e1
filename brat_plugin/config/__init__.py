"""Brat's .conf files: reading them, and adding what suggestions need."""
