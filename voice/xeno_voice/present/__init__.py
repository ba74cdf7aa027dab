"""What there is to see of a line: faces, gaze, subtitles and the dialogue box."""
