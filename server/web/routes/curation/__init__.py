"""The pages on which a lead inspects and corrects annotations."""
