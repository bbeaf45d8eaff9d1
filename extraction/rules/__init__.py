"""Patterns of words, gaps and typed slots."""
