"""Find the line that holds a mistake, by trying small edits of the learner's own code.

`edits` lists what to try, from the rules in `arithmetic`, `calls`, `values` and `statements`.
`search` tries them.
"""
