"""The Takes view, on the server."""
