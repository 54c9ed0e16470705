"""The only code that writes DuckDB: the schema, the appends and the publishing."""
