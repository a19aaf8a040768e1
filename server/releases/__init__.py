"""Named versions of a corpus, which never change."""
