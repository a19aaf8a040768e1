"""The shared core: spans, tokens, the suggester interface, scores, the CRF and file formats."""
