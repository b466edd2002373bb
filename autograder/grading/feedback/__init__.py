"""Step 6: pages and tables for students and the instructor."""
