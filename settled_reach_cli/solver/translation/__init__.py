"""A project as variables and operators. Beside the engine, this is the only code that knows what a key means."""
