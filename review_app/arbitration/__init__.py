"""Where the scorer's outcomes and people's verdicts meet: the queue, the ranking, the keys."""
