"""The Fight view, on the server."""
