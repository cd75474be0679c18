"""What the types of field share when they compare an answer with a key."""
