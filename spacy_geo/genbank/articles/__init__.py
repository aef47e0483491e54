"""Evidence from the articles that records cite: table rows, sentences and sampling sites."""
