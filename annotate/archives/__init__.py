"""Project archives and backups. Each is a zip with an SQLite database, so migrations keep old ones readable."""
