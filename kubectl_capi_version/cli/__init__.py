"""Flags, prompts and exit codes, with a file per command."""
