"""Runs `onedie restore`, and sends it a signal at a chosen one of its steps.

    python stopped_restore.py BACKUP FOLDER SIGNAL STEP DELAY

A step is a call that opens, renames, deletes or changes a file in FOLDER. The signal is sent DELAY
seconds after that call is reached, so with 0 the call is never made. If the restore has too few
steps, it runs to its end, and their number is printed last.
"""

import os
import sys
import threading

from onedie.cli import main

backup, folder, signal, last_step, delay = sys.argv[1:]
steps = 0


def count_step(event, arguments):
    global steps
    is_change = event.startswith(("open", "os.", "sqlite3.connect")) and "scandir" not in event
    if is_change and arguments and str(arguments[0]).startswith(folder):
        steps += 1
        if steps == int(last_step):
            stop = threading.Timer(float(delay), os.kill, (os.getpid(), int(signal)))
            stop.start()
            if not float(delay):
                stop.join()


sys.addaudithook(count_step)
sys.argv[1:] = ["restore", backup]
try:
    main()
finally:
    print(steps)
