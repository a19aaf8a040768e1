"""The pages that every account may open."""
