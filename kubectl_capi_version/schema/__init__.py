"""Raw objects to a snapshot. The differences between API versions end here."""
