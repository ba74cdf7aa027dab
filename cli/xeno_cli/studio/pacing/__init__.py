"""The Pacing view, on the server."""
