"""People's own tables: as evidence for spans, and as rows that spans link to."""
