"""A folder of takes, against the script."""
