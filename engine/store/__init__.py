"""The SQLite file: its format, its records, writing it and reading the history."""
