"""Mongolian in traditional script, Cyrillic and Latin spelling: suffixes, lexicons and features for the CRF."""
