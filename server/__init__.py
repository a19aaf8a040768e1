"""The sidecar: projects, review, learning, the corpus, the web front and the command line."""
