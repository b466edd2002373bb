"""Step 4: turn what the student's process returned into points."""
