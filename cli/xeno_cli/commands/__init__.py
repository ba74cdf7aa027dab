"""One module for each command, listed in main.py. Heavy parts are imported in the function, to keep --help quick."""
