"""A class folder, and the commands that act on all of it."""
