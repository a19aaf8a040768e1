"""Scripts, spelling variants, suffixes and syllables."""
