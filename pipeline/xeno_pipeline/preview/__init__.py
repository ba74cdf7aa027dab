"""A film of a line or a fight, with sound, faces and subtitles."""
