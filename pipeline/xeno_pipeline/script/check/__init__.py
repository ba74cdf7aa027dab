"""Reads a project for what would go wrong in a build."""
