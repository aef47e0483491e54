"""Where places come from, one source a module."""
