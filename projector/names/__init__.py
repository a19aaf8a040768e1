"""The names in a source that nobody has marked: from lists, and from a Bible's capitals."""
