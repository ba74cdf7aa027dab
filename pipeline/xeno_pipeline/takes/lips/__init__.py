"""From sound, and words where there are any, to visemes and mouth curves."""
