"""What the workers run: load rows, call extraction, store the result, announce it."""
