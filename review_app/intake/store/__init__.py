"""The files of a workspace: benchmarks and their immutable runs."""
