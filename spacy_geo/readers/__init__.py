"""Input formats, one a module."""
