"""A folder for each lesson, and in it a file that defines each exercise.

Every file is loaded for any check, so anything heavier than NumPy is imported where it is needed.

A file named `*_probe.py` calls an answer whose arguments or result aren't plain data. It runs in
the student's process, so it imports nothing that holds a judge or an expected value.
"""
