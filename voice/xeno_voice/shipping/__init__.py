"""The bank file that a game ships, for the library in voice/native/."""
