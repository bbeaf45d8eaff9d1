"""Finding the documents that are worth reading."""
