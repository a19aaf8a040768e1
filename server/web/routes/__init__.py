"""Each module here holds one `blueprint`, whose views only turn requests into calls and results into responses."""
