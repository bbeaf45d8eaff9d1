"""From mentions to a database: entities, reference tables, coreference and values."""
