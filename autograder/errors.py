"""The error that the `course` command shows as one line."""


class CourseError(Exception):
    """Something that the user can put right. The text names the cause."""
