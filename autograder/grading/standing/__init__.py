"""Work out whose each piece of work is, whether it counts and how late it is, from facts alone.

Only `log` touches a file. All else is pure, and `Standings` is its one way in.
"""
