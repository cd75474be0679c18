"""The logs of other harnesses, a module for each. None of them needs its harness installed."""
