"""Pretrained transformers, for the `[neural]` extra. Only `teaching` loads without torch."""
