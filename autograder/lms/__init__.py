"""What each learning management system (LMS) writes and accepts, in a module for each."""
