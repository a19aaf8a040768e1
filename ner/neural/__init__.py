"""Pretrained transformers, for the `[neural]` extra. Only `extra` and `teaching` load without torch."""
