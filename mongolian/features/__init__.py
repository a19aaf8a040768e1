"""The CRF's features for Mongolian, the rules that need no training, and word clusters."""
