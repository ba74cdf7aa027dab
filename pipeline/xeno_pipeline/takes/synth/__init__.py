"""Scratch voices. Making them needs the `synth` extra; planning them does not."""
