"""Each module here is a command: the function that has the module's name."""
