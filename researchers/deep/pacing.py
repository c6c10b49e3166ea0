"""Share out a run's turns, so that a study reaches its last round and its report within the turn cap."""

from researchers.deep.models import Study
from researchers.engine import budget
from researchers.engine.loop import TURNS_TO_SUBMIT
from researchers.engine.models import Run

TURNS_A_TASK = 1 + TURNS_TO_SUBMIT  # At the least. One turn can call several tools.
TURNS_FOR_CONTEXT = 2 + TURNS_TO_SUBMIT
_TURNS_TO_REPORT = 3 * TURNS_TO_SUBMIT + 2  # Aggregation, layout and text, and a second reading of two of them.


def spare_turns(study: Study, run: Run, iteration: int) -> int:
    """What this round's tasks may use: all but the report's turns, and one task's for each later round."""
    return budget.turns_left(run) - _TURNS_TO_REPORT - TURNS_A_TASK * (study.reach.rounds - iteration)


def most_tasks(study: Study, run: Run, iteration: int) -> int:
    """How many to plan for a round."""
    return max(1, min(study.reach.tasks_a_round, spare_turns(study, run, iteration) // TURNS_A_TASK))
