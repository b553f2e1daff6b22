"""The prompt of `sr play`."""
