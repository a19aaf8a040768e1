"""Training a collection, in a process of its own under `serve`, and the models that result."""
