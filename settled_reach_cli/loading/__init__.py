"""Bytes to model: find the project (`disk`, `git`), read each file (`read/`), and build it (`builder`, `loader`)."""
