"""This package estimates the scores as they would be if people judged every answer.

`inputs` turns a snapshot into `arrays`. `prediction` fits a `regression` to each stratum and corrects it with
`effects`. `scores` and `gap` turn its draws into intervals. See docs/estimate.md.
"""
