"""Losses and tests of forecasts."""
