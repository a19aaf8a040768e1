"""The commands that set a project up and serve it."""
