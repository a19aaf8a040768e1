"""The figures and lists behind the dashboard. They come from the ledger alone, so no annotator waits for them."""
