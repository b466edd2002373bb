"""A submission's way: intake, repair, run, judge, gradebook, feedback."""
