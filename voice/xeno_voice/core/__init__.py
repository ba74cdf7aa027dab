"""Decides who speaks. It imports only the standard library, and has no clock, thread, file or device."""
