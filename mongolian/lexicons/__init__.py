"""The starter lexicons and the lead's word lists."""
