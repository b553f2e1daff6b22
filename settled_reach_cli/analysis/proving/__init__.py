"""Whether a line can play, with a playthrough that shows it."""
