"""The head of a django-q cluster, which never outlives the process that started it."""

import os
import select
import signal
import sys

import django


def main() -> None:
    django.setup()
    from django_q.cluster import Cluster

    import desk.worker.tasks  # noqa: F401  Before the workers are forked, so that they share what it loads.

    cluster = Cluster()
    # django-q's own handler waits for the workers, and would leave the loop below unwatched meanwhile.
    signal.signal(signal.SIGTERM, lambda *_: cluster.stop_event.set() if cluster.stop_event else sys.exit())
    cluster.start()
    while cluster.sentinel.is_alive():
        # Nothing is ever written to standard input. It becomes readable when the supervisor dies, even by kill -9.
        if select.select([sys.stdin], [], [], 0.1)[0]:
            os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
