"""What runs inside the student's process. It holds no judge and no secret."""
