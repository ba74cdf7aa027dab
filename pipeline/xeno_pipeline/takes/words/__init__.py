"""From a line as a writer types it to the lip model's phones."""
