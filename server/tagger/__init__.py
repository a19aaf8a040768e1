"""A model that leaves its project: the tagger file, making one, and starting from one."""
