"""Writing files safely, and the rule for which may be replaced."""
