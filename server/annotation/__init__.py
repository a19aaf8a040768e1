"""What people do to documents: the plugin's steps, edits in Brat, Done, and taking changes back."""
