"""Unreal DataTables, out and in."""
