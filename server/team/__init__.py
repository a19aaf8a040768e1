"""The people of a project: their accounts, what each may reach, and their work."""
