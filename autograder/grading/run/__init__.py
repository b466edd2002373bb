"""Step 3: run the student's cells in a confined process."""
