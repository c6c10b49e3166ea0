"""What `desk serve` and `desk worker` run beside the pages: the tick, and the processes that do queued work."""
