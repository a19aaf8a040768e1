"""A parallel corpus: its layouts, its verses, and how their sides are paired."""
