"""Baking many recordings: what to do, doing it, and what came of it."""
