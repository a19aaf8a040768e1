"""Forward–backward, span probabilities and their calibration."""
