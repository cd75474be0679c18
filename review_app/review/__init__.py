"""What people do: dealing, judging, disputes, reviewers and keys."""
