"""A synthetic class, to try the grader on. It is left out of the handout."""
