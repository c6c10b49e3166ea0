"""The real server: start-up, idle memory, and twenty readers during a brief and a refresh."""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

from benchmarks.measuring import BOOK, hand_over, timed
from desk.startup import start

start()

from django.conf import settings  # noqa: E402

from benchmarks.server import DESK, LONGEST_WAIT, NewReader, running_desk  # noqa: E402
from desk.actions.briefs import BriefRequest, request_brief  # noqa: E402
from desk.actions.replay import next_session  # noqa: E402
from desk.jobs.models import Job  # noqa: E402
from researchers.engine.models import Run  # noqa: E402

READERS = 20


def memory_of(pid: int) -> int:
    """Kilobytes for a process and all below it, with shared pages counted once (Linux's PSS)."""
    own = int(re.search(r"Pss:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
    children = [
        int(each) for task in Path(f"/proc/{pid}/task").iterdir() for each in (task / "children").read_text().split()
    ]
    return own + sum(map(memory_of, children))


def under_load(new_reader: NewReader) -> str:
    statuses, busy = [], [True]

    def read() -> None:
        with new_reader() as client:
            for path in cycle(["/", "/research/", "/research/feed/", "/research/calls/"]):
                if not busy:
                    return
                statuses.append(client.get(path).status_code)

    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read) for _ in range(READERS)]
        try:
            step = Job.objects.filter(pk=next_session())
            run = Run.objects.filter(pk=request_brief(BriefRequest(book=BOOK, focus="Load")).id)
            deadline = time.monotonic() + LONGEST_WAIT
            while (step.get().is_active or run.get().is_active or len(statuses) < 100) and time.monotonic() < deadline:
                time.sleep(0.5)
        finally:
            busy.clear()
    errors = sum(status != 200 for status in statuses) + sum(bool(reader.exception()) for reader in readers)
    return f"{errors} errors in {len(statuses)} pages; brief {run.get().status}, refresh {step.get().status}"


figures = {"`desk --help`": timed(lambda: subprocess.run([*DESK, "--help"], capture_output=True, check=True))}
with running_desk(settings.DESK_HOME.parent) as (pid, new_reader):
    time.sleep(15)
    if sys.platform == "linux":
        figures["Idle desk with its workers"] = f"{memory_of(pid) / 1024:.0f} MB"
    figures["20 readers during a brief and a refresh"] = under_load(new_reader)
hand_over(figures)
