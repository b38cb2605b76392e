"""What the studies that fit topics share: their settings, their stories and the topics' names."""
