"""Places for sequence records, from their own fields and the articles that they cite."""
