"""The values that every layer shares. They are frozen, and know no API version."""
