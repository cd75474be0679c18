"""Benchmarks with a reference: finding the answer in a reply, and comparing it."""
