"""`glowboard` on a slow disk: `python -P slow_disk.py FILE ARGUMENTS...`.

While FILE exists, every SQLite write waits, as it does on an SD card that is busy erasing.
"""

import runpy
import sqlite3
import sys
import time
from pathlib import Path

WRITES = ("INSERT", "REPLACE", "UPDATE", "DELETE", "COMMIT")


def main():
    busy, connect = Path(sys.argv.pop(1)), sqlite3.connect

    def hold_writes(statement):
        while statement.lstrip().upper().startswith(WRITES) and busy.exists():
            time.sleep(0.01)

    def connect_slowly(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(hold_writes)
        return connection

    sqlite3.connect = connect_slowly
    runpy.run_module("glowboard.cli", run_name="__main__")


if __name__ == "__main__":
    main()
