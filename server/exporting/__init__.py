"""Taking the corpus out, with its data card."""
