"""The pages. Each reads top to bottom, calls `Desk`, and decides nothing."""
