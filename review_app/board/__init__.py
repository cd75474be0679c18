"""What is derived from runs, items and grid: outcomes, cases and the queue. The SQL lives here."""
