"""What can be ruled out without a search."""
