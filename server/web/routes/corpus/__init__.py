"""A lead's pages for what a corpus consists of: its types, texts and word lists, and the bin."""
