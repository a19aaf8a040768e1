"""The candidate spans for each source name, their features, and the model that chooses among them."""
