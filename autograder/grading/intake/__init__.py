"""Step 1: find out whose each file is, and which lesson it answers."""
