"""Times the plugin against the tools that people use today. See docs/speed.md."""
