"""Fills relation types of many roles, whose fillers may be sentences apart."""
