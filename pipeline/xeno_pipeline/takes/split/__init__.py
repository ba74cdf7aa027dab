"""One long recording into the takes of many lines."""
