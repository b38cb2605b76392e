"""The volatility study as it is shown."""
