"""Each module in this tree holds one `blueprint`, which the application finds by itself.

Views only turn requests into calls, and results into responses.
"""
