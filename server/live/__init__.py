"""What runs under `serve`: Brat, the watcher, and a loop for each collection."""
