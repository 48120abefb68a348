"""One catalogue for every command: pure functions from (before, after) to findings."""
