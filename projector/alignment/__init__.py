"""How source and target words correspond: by spelling, by shared verses, and by word alignment."""
