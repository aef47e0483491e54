"""The pipes. They never import each other, and meet on the Doc."""
