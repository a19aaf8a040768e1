"""The life of a suggestion: what the files say, what people decided, and what is written next."""
