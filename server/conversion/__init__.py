"""Converting text to Unicode, with its spans: as it is imported, and in documents that are there."""
