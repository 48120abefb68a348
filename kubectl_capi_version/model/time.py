"""Kubernetes' timestamps, which are kept as text until someone asks how old one is."""

from datetime import datetime, timezone


def utc_now() -> datetime:
    return datetime.now(timezone.utc)


def seconds_since(timestamp: str, now: datetime) -> float | None:
    try:
        return (now - datetime.fromisoformat(timestamp.replace("Z", "+00:00"))).total_seconds()
    except (ValueError, TypeError):
        return None
