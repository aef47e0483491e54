"""Place names and their candidates. Knows no spaCy."""
