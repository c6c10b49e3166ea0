"""Each module declares some metrics: their words, unit and arithmetic."""
