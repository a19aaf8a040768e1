"""A document between its files and the ledger: its lock, its state, its changes, and whether it is gold."""
