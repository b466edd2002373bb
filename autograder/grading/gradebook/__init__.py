"""Step 5: keep the points in nbgrader's gradebook."""
