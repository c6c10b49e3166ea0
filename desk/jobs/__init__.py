"""Queued work and the schedule: what is due, and how it is handed over. `desk.worker` does it."""
