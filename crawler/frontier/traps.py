"""Endless families of URLs, told by how one address leads to the next rather than by their words."""

import re
from collections import Counter
from datetime import date

from crawler.items import Candidate
from crawler.urls import split_url

ALLOWANCE = 12  # requests that a family gets on trust
SHARE = 0.02  # of the crawl's requests, on top of that
REWARD = 1  # request for each page of the family that leads to something new outside it
DEEP = 7  # folders; honest paths seldom keep growing past this

_WORD = re.compile(r"[^\W\d_]+")
_PARAMETER_NUMBER = re.compile(r"=(\d{1,9})(?:&|$)")
_CALENDAR_WORDS = re.compile(
    r"(?<![a-z])(?:(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:[a-z]{0,3}(?:ary|ber)|ch|il|e|y|ust)?"
    r"|year|month|week|day|date|view)(?![a-z])",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?<!\d)(?:19|2[01])\d\d(?:[-/_.]\d\d?|[-/]?[01]\d[-/]?[0-3]\d)(?:$|[/&?T.])(?!\d{3})"
    r"|[?&](?:\w+_)?(?:year|month|week|day|date)=|calendar|kalend|календар",
    re.IGNORECASE,
)


def _wording(url: str) -> set[str]:
    """The words of a URL's path and query, but for those that a calendar is made of."""
    return set(_WORD.findall(_CALENDAR_WORDS.sub("", split_url(url)[1])))


class Steps:
    """Judges the links of one page."""

    def __init__(self, source: Candidate, is_repeat: bool = False) -> None:
        self._family = source.family or ""
        self._address, _, self._query = source.url.partition("?")
        self._folder = self._address[: self._address.rfind("/") + 1]
        self._origin = split_url(source.url)[0] + "/"
        self._is_repeat = is_repeat
        self._is_dated = bool(_DATE.search(source.url, len(self._origin) - 1))
        self._wording = _wording(source.url)
        # Any parameter may hold a year. Numbers that pass through the present one are taken for years.
        self._numbers = set(map(int, _PARAMETER_NUMBER.findall(self._query)))
        self._has_year = any(abs(number - date.today().year) <= 1 for number in self._numbers)

    def family(self, url: str) -> str | None:
        """The family of a link that looks as if the server made it up from this page's address."""
        if not url.startswith(self._origin):
            return None
        address, _, query = url.partition("?")
        if query and address == self._address and (self._family.endswith("?*") or self._query_grows(query)):
            return f"{address}?*"
        if address == self._address and (self._has_year or self._family == f"{address}?#"):
            numbers = set(map(int, _PARAMETER_NUMBER.findall(query))) - self._numbers
            if _wording(url) == self._wording and any({n - 1, n + 1} & self._numbers for n in numbers):
                return f"{address}?#"
        is_next_date = self._is_dated and _DATE.search(url, len(self._origin) - 1)
        if (is_next_date and _wording(url) <= self._wording) or (
            self._is_repeat and _wording(url) == self._wording
        ):
            return self._family or f"{self._origin}#{' '.join(sorted(self._wording))[:100]}"
        if address.startswith(self._folder) and len(address) > len(self._address):
            return self._path_family(address)
        return None

    def _query_grows(self, query: str) -> bool:
        if not self._query or len(query) <= len(self._query) + 1:  # one more digit is only the next number
            return False
        return query.startswith(self._query) or set(query.split("&")) > set(self._query.split("&"))

    def _path_family(self, address: str) -> str | None:
        extends = address.startswith(self._address)
        if not extends and address.count("/") == self._address.count("/"):
            return None
        steps = address[len(self._origin) :].split("/")
        words = [step for step in steps if step and not step.isdigit()]
        repeats = len(words) - len(set(words))
        if (
            self._family.endswith("/*")
            or repeats > 1
            or (extends and (len(steps) > DEEP or len(steps[-1]) > 150))
        ):
            return f"{self._origin}{steps[0][:30]}/*"
        return None


class Traps:
    """Keeps each family to a small share of the requests."""

    def __init__(self, spent: dict[str, int], requests: int) -> None:
        self._spent = Counter(spent)
        self._requests = requests

    def allows(self, family: str | None) -> bool:
        return family is None or self._spent[family] < ALLOWANCE + SHARE * self._requests

    def spend(self, family: str | None) -> None:
        self._requests += 1
        if family:
            self._spent[family] += 1

    def reward(self, family: str) -> None:
        """An archive by month or a paged list is honest as long as it leads to new pages."""
        self._spent[family] -= REWARD
