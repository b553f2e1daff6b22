"""The format, as schemas/ states it."""
