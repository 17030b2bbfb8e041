"""One input as it was read, whether or not it gave a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from classifier.page import Page


class Fault(Enum):
    """Why there is no page."""

    NO_PAGE = auto()  # an image among the pages of a folder, say, which is nobody's mistake
    MALFORMED = auto()
    UNREACHABLE = auto()


@dataclass(frozen=True, slots=True)
class Reading:
    source: str  # where it came from, as the user would look for it
    page: Page | None = None
    reason: str = ""
    fault: Fault = Fault.NO_PAGE
    fields: Mapping[str, object] = field(default_factory=dict)  # of a JSON object
    excluded: str | None = None  # why a crawl would not list the page, whatever its topic
