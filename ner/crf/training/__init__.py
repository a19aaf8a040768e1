"""The CRF's objective, its optimisers, and a training run."""
