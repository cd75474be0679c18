"""What leaves the desk: exports, publications, and the checks on them."""
