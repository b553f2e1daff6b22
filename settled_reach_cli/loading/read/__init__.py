"""One file's bytes to checked data, and what is wrong with it in a writer's words. It starts in `file`."""
