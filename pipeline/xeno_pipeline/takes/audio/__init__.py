"""Signal work on one recording: decode, trim, level, encode."""
