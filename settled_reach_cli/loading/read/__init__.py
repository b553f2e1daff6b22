"""One file's bytes to checked data."""
