"""Trains the lip models. Nothing here is needed to bake, and none of it is in the wheel."""
