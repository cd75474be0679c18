"""A published folder: what it holds, and what a stranger can prove from it alone."""
