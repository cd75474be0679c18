"""What is kept as files: runs, items, settings and documents."""
