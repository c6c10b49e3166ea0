"""Where no figure answers a question, find the line of a report, a filing or a call that does."""
