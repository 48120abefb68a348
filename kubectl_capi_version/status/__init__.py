"""What a snapshot means: what each group runs, and the state that it is in."""
