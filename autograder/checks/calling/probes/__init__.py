"""Ways to call an answer whose arguments or result aren't plain data.

`Exercise(probe="module.function")` names a function of this package. It is called as
`function(answer, *arguments, **options)`, calls `answer` as it sees fit and returns what is to be
judged. Each call of `answer` is watched for changed arguments and forbidden routines.
"""
