"""Measuring suggestions against gold annotations."""
