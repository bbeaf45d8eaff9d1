"""Decides which names, and which rows of tables, are one entity."""
