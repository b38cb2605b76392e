"""From a file to a table, to recognised columns, to clean rows."""
