"""Which phone is being said at each moment of a take."""
