"""Run a `desk` command, and act at its moments: each statement, and each change to a file or folder.

kill TEXT ARGUMENTS...       kill -9 at the first moment whose description holds TEXT
copy FOLDER ARGUMENTS...     copy the data folder at seeded moments: each copy is what a kill -9 would have left
limit BYTES ARGUMENTS...     let no file grow past BYTES, as on a full disk
"""

import os
import random
import resource
import signal
import subprocess
import sys

from django.db.backends.utils import CursorWrapper

from desk.cli.main import main

CHANGES = ("os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir")
STATEMENTS, COPIES = 800, 20  # A restore makes more statements than this.
mode, setting = sys.argv.pop(1), sys.argv.pop(1)
home, statements, copies = os.environ["DESK_HOME"], [], []
chosen = random.Random(20).sample(range(STATEMENTS), COPIES)


def moment(description, is_chosen):
    if mode == "kill" and setting in description:
        os.kill(os.getpid(), signal.SIGKILL)
    if mode == "copy" and is_chosen:
        copies.append(description)
        # By another process, since closing a file here would drop SQLite's locks on it.
        subprocess.run(["cp", "-a", home, f"{setting}/{len(copies):03}"], check=True)


def on_audit(event, arguments):
    if event in CHANGES and home in str(arguments) and (event != "os.remove" or os.path.exists(arguments[0])):  # noqa: PTH110
        moment(f"{event} {arguments}", event != "os.mkdir")


def watched(execute):
    def watching(self, sql, *arguments):
        statements.append(None)
        moment(sql, len(statements) in chosen)
        return execute(self, sql, *arguments)

    return watching


if mode == "limit":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(setting), int(setting)))
sys.addaudithook(on_audit)
CursorWrapper.execute, CursorWrapper.executemany = watched(CursorWrapper.execute), watched(CursorWrapper.executemany)
main()
