"""Spreadsheets and text as people save them, and edits to them."""
