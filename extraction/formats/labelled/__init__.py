"""Readers and writers of formats that hold annotations."""
