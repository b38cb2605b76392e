"""Tokens, word lists, sentiment, topics by keyword and company names."""
