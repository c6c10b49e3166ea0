"""What each kind of work does, and what decides that some is due."""

from collections.abc import Callable
from typing import Any

from desk.backup import backups
from desk.jobs import analysts, delivery, digests, leases, market, refresh, schedule
from desk.jobs.models import Job
from researchers.briefing.write import write_brief
from researchers.consult.answer import answer_question
from researchers.deep.machine import run_study
from researchers.digest.pipeline import run_digest
from researchers.engine.connection import check_connection
from researchers.engine.models import Run

# Each takes its row, and returns the row's result.
RUNS: dict[str, Callable[[Run], dict[str, Any] | None]] = {
    "brief": write_brief,
    "consult": answer_question,
    "deep": run_study,
    "digest": run_digest,
    "connection": check_connection,
}
JOBS: dict[str, Callable[[Job], dict[str, Any] | None]] = {
    "score": market.score_job,
    "next_session": market.next_session_job,
    "refresh": refresh.refresh_job,
    "prune": refresh.prune_job,
    "deliver": delivery.deliver_job,
    "analysts": analysts.sync_job,
    "backup": backups.daily_backup_job,
    leases.PROBE: leases.probe_job,
}
# Each is called once a minute, and queues whatever is due.
DUE: tuple[Callable[[], None], ...] = (
    schedule.queue_due,
    market.queue_scoring,
    refresh.queue_due,
    delivery.queue_due,
    analysts.queue_due,
    digests.queue_due,
    backups.queue_due,
)
