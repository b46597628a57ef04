"""DuckDB and its migrations: the only SQL."""
