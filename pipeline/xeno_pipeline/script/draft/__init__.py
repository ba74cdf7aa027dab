"""Rows for recordings that have their own names."""
