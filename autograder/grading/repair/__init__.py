"""Step 2: line a student's cells up with the instructor's notebook."""
