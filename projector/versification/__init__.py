"""Which source verse goes with which translation, where two Bibles number their verses differently."""
