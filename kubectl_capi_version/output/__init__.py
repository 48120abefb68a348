"""Results as text for people, or as documents for programs. Nothing is printed here."""
