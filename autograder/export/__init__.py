"""Fill grades into the roster that an instructor downloaded from their LMS."""
