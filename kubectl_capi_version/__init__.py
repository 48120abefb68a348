"""Show and safely change the Kubernetes versions of Cluster API clusters."""

__version__ = "0.1.0"
