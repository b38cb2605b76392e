"""Estimators over arrays."""
