"""What is wrong in a file that parses, in a writer's words."""
