"""A parallel corpus: its layouts, the pairing of its verses, their tokens, and the names known in them."""
