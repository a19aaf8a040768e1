"""The commands on a collection's documents."""
