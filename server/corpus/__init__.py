"""Material into a collection, and the corrected corpus out of it."""
