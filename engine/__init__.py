"""A table as a pure state machine, the store that keeps it, and the service that publishes it."""
