"""One module for each lesson, with a list called EXERCISES.

Students can read these files, so they hold no answer to copy: a case is built backwards from its
result, or its result comes from a library. Every module is loaded for any check, so anything
heavier than NumPy is imported inside the function that needs it.
"""
