"""A lead's housekeeping: entity types, word lists, renaming, the bin, searching, and fetching in the background."""
