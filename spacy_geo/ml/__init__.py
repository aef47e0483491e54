"""Thinc layers and architectures. Knows no pipes."""
