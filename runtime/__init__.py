"""Running a table's processes: the supervisor, readiness and the embedded broker.

It knows nothing of settings files, devices or commands: the caller says what to start.
"""
