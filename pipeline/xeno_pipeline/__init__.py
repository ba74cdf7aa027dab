"""Offline work on a project: its takes, its tables, its pacing, and its exports."""
