"""Find the line that holds a mistake.

`search` tries small edits of the learner's own code, of the `kinds` that the rules in `arithmetic`,
`calls`, `values` and `statements` make. Where none works, `following` goes back from the wrong
value. `soundness` rules code out for both, and `blame` decides which lines are shown.
"""
