"""Pretrained transformers, for the `[neural]` extra. Only `teacher` loads without torch."""
