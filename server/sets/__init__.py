"""Several people annotating one document: their copies, sharing the work out, and adjudication."""
