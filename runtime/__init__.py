"""Running a table's processes: the supervisor, its children and the embedded broker."""
