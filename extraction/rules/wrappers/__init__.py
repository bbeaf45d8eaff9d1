"""Wrappers: what a template puts around the fields of its pages, learned from a record or two."""
