"""The file formats of other tools, one module each. They work on text, and know nothing of projects."""
