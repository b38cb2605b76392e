"""The NewsVol window. It draws; the engine computes."""
