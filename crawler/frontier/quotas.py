"""In a directory of sites, how many more requests each site is worth."""

from collections import Counter
from collections.abc import Iterable

from classifier.sites import site_of
from crawler.items import Candidate

CHOSEN = 12  # requests for a site's front page and its sample
OTHERS = 3  # for links that looked promising: they find a site, and lead on from it


class Quotas:
    def __init__(self, spent: Iterable[tuple[str, bool, int]]) -> None:
        """Given, for earlier runs, each host's number of requests for chosen pages and for others."""
        self._spent: Counter[tuple[str, bool]] = Counter()
        for host, is_chosen, count in spent:
            self._spent[site_of(host), bool(is_chosen)] += count

    def allows(self, candidate: Candidate) -> bool:
        if candidate.is_seed and not candidate.depth:
            return True
        most = CHOSEN if candidate.is_chosen else 0 if candidate.is_sitemap else OTHERS
        return candidate.attempts > 0 or self._spent[site_of(candidate.host), candidate.is_chosen] < most

    def spend(self, candidate: Candidate) -> None:
        if candidate.depth and not candidate.redirects:
            self._spent[site_of(candidate.host), candidate.is_chosen] += 1

    def refund(self, host: str) -> None:
        """A page has led to new sites, as those of a list of links do, so another like it is worth a try."""
        self._spent[site_of(host), False] -= 1
