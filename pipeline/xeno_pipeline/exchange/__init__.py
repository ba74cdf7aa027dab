"""A project to and from the files of other tools."""
