"""The only code that writes to a cluster, and the waiting that follows."""
