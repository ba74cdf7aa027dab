"""Bytes to events, the feed's clock, and logs."""
