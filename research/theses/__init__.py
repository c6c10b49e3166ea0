"""Why each name is held or watched, and the tests that would show it to be wrong."""
