"""Reads other people's files: tables, harness logs, items and verdicts. It keeps no state."""
