"""What the scores would be if people judged every answer. Arrays in, arrays out; see docs/estimate.md."""
