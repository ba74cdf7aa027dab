"""Helps a person go through many takes."""
