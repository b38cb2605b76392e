"""Plots that any pane may use."""
