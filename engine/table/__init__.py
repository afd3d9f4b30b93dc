"""One table as a pure state machine: no I/O, clock or thread. Start at `reducer.py`."""
