"""The checks for lesson 12."""
