"""The pages on which a lead manages documents, models, settings and accounts."""
