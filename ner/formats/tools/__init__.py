"""The own formats of other annotation tools."""
