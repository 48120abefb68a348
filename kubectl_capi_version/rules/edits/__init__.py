"""The rules that judge an edit, by topic."""
