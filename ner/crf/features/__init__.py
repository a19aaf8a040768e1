"""From tokens to the CRF's sparse feature matrix."""
