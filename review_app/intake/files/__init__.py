"""Bytes to text, JSON and archive members, within the limits."""
