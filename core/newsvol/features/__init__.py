"""Measures made from news, surprises and search interest, by session."""
