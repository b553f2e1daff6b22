"""Reading what can be read of a file that does not parse."""
