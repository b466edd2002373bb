"""The checks for lesson 11."""
