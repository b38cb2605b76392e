"""Sessions, walk-forward splits, returns and variance."""
