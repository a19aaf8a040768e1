"""The files that parallel text comes in."""
