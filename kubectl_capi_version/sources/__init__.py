"""Where objects come from: a live management cluster, or saved files."""
