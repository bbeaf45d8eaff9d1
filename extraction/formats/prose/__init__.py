"""Readers of files that hold texts, and no annotations."""
