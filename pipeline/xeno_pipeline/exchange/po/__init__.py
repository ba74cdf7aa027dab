"""Gettext files for translators, out and in."""
