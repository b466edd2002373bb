"""Explain failed plain nbgrader tests to the student. Nothing here can change a score."""
