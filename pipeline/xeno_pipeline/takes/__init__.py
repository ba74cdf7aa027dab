"""One recording's way to a take: audio, words, speech, lips and bake; then split, synth and review."""
