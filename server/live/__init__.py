"""What runs under `serve`: the watcher, and a loop and a training process for each collection."""
