"""Keeping a collection's suggester in step with its documents, and writing what it suggests."""
