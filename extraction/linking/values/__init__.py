"""Dates, times, durations, numbers, money and percentages: where a text has them, and what they mean."""
