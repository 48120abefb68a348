"""Flags, prompts and exit codes."""
