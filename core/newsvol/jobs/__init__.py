"""Progress, cancelling, the job queue and the worker pool."""
