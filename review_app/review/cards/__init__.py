"""What a reviewer sees of a case: the evidence, and nothing of the model or the machine."""
