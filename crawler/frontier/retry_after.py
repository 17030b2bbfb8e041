"""The Retry-After header."""

import time
from email.utils import parsedate_to_datetime


def retry_seconds(retry_after: str) -> float | None:
    """How long a Retry-After header asks to wait."""
    try:
        if retry_after.strip().isdecimal():
            number = float(retry_after.strip()[:12])  # which some servers mean as a Unix time
            return number if number < 1e9 else max(number - time.time(), 0.0)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except (ValueError, OverflowError):
        return None
