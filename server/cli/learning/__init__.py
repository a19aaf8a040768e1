"""The commands on a collection's models."""
