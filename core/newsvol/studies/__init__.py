"""The studies, and the mechanism that they share."""
