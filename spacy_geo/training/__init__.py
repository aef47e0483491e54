"""Annotated corpora, scorers, augmentation and export."""
