"""Parallel text: verse layouts, and names projected from the annotated side onto its translation."""
