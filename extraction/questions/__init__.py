"""Asking about uncertain facts."""
