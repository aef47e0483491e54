"""Annotated corpora, one format a module. Each yields AnnotatedText."""
