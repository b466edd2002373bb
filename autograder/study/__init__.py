"""Commands for a learner."""
