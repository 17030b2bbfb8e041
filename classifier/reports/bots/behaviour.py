"""What a visit did, as numbers. Nothing here sees an agent, an address or a request for robots.txt.

A visit's features depend on its own client alone, so that a short log is judged as a long one would be.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum

import numpy as np

from classifier.reports.bots.traffic import Column, Runs, Traffic, changes, pauses, split_visits

CLICK_WINDOW = 60  # seconds over which the peak rate of pages is counted

Named = Iterator[tuple[str, Column]]


class Kind(IntEnum):
    PAGE = 0
    IMAGE = 1
    STYLE = 2
    SCRIPT = 3
    DOCUMENT = 4
    FEED = 5
    ICON = 6
    OTHER = 7


_EXTENSIONS = {
    Kind.PAGE: "html htm xhtml shtml php asp aspx jsp cfm cgi pl do",
    Kind.IMAGE: "png jpg jpeg gif webp avif svg bmp tif tiff",
    Kind.STYLE: "css",
    Kind.SCRIPT: "js mjs",
    Kind.DOCUMENT: "pdf ps",
    Kind.FEED: "xml rss atom rdf",
    Kind.ICON: "ico",
}
_KINDS = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions.split()}


def kind_of(path: str) -> Kind:
    name = path.rstrip("/").rpartition("/")[2].lower()
    if name in ("feed", "rss", "atom"):
        return Kind.FEED
    if path.endswith("/") or "." not in name:
        return Kind.PAGE
    return _KINDS.get(name.rpartition(".")[2], Kind.OTHER)


class Behaviour:
    """The features of the visits in some of a log's requests, each under the name that rules show."""

    def __init__(self, traffic: Traffic, requests: Column) -> None:
        self.visits = split_visits(requests)
        self._paths = [target.partition("?")[0] for target in traffic.targets]
        self._traffic = traffic
        self._requests = requests
        self._clients = Runs(changes(requests["client"]))
        self._kind = self._by("target", map(kind_of, self._paths))
        self._is_page = self._kind == Kind.PAGE
        self._follows = ~changes(self.visits.of_row)  # not the first of its visit

    def features(self) -> dict[str, Column]:
        groups = (self._published(), self._rhythm(), self._content(), self._referrers(), self._client())
        return {name: values.astype(np.float32) for group in groups for name, values in group}

    def _published(self) -> Named:
        """The paper's features, but for robots.txt, which is a label, and referrers, which follow."""
        visits, requests, kind = self.visits, self._requests, self._kind
        folder = self._by("target", (hash(path.rstrip("/").rpartition("/")[0]) for path in self._paths))
        yield "seconds", requests["time"][visits.last] - requests["time"][visits.first]
        yield "peak pages a minute", visits.max(self._recent_pages())
        yield "% HEAD", 100 * visits.mean(self._uses("HEAD"))
        yield "% CSS", 100 * visits.mean(kind == Kind.STYLE)
        yield "bytes", visits.sum(requests["size"])
        yield "% in the same folder", 100 * visits.mean(~changes(folder), self._follows)
        yield "% not found", 100 * visits.mean(requests["status"] == 404)
        yield "path depth", visits.mean(self._by("target", (p.rstrip("/").count("/") for p in self._paths)))
        yield "% PDF or PostScript", 100 * visits.mean(kind == Kind.DOCUMENT)
        yield "pages per image", visits.sum(self._is_page) / (1 + visits.sum(kind == Kind.IMAGE))
        yield "% other files", 100 * visits.mean(kind == Kind.OTHER)
        if requests["cookie"].any():
            yield "% with cookies", 100 * visits.mean(requests["cookie"])

    def _rhythm(self) -> Named:
        visits, pause = self.visits, pauses(self._requests)
        yield "requests", visits.sizes
        yield "mean pause", visits.mean(pause, self._follows)
        yield "spread of pauses", visits.spread(pause, self._follows)
        yield "% within a second", 100 * visits.mean(pause <= 1, self._follows)
        yield "% repeated", 100 * (1 - visits.distinct(self._requests["target"]) / visits.sizes)

    def _content(self) -> Named:
        visits, status = self.visits, self._requests["status"]
        for name, marked in {
            "pages": self._is_page,
            "images": self._kind == Kind.IMAGE,
            "scripts": self._kind == Kind.SCRIPT,
            "feeds": self._kind == Kind.FEED,
            "icons": self._kind == Kind.ICON,
            "home page": self._by("target", (path == "/" for path in self._paths)),
            "with a query": self._by("target", ("?" in target for target in self._traffic.targets)),
            "POST": self._uses("POST"),
            "redirected": np.isin(status, (301, 302, 303, 307, 308)),
            "not modified": status == 304,
            "refused or failed": (status >= 400) & (status != 404),
        }.items():
            yield f"% {name}", 100 * visits.mean(marked)
        yield "bytes a request", visits.mean(self._requests["size"])

    def _referrers(self) -> Named:
        if not any(self._traffic.referrers):
            return
        visits, referrers = self.visits, [referrer or "-" for referrer in self._traffic.referrers]
        is_empty = self._by("referrer", (referrer == "-" for referrer in referrers))
        source = self._by("referrer", (hash(_path_of(referrer)) for referrer in referrers))
        target = self._by("target", map(hash, self._paths))
        client = self._requests["client"]
        yield "% without referrer", 100 * visits.mean(is_empty)
        yield "% referred by itself", 100 * visits.mean(source == target)
        yield "% referred by a page it got", 100 * visits.mean(np.isin(source ^ client, target ^ client))
        yield "client's % without referrer", self._of_client(100 * self._clients.mean(is_empty))

    def _client(self) -> Named:
        """A bot that takes one page an hour shows only across its visits."""
        clients, requests = self._clients, self._requests
        returns = ~self._follows & ~changes(requests["client"])
        is_embedded = np.isin(self._kind, (Kind.IMAGE, Kind.STYLE, Kind.SCRIPT))
        for name, values in {
            "visits": clients.sum(~self._follows),
            "requests": clients.sizes,
            "hours between visits": clients.mean(pauses(requests), returns) / 3600,
            "% pages": 100 * clients.mean(self._is_page),
            "% embedded files": 100 * clients.mean(is_embedded),
            "% repeated": 100 * (1 - clients.distinct(requests["target"]) / clients.sizes),
            "% errors": 100 * clients.mean(requests["status"] >= 400),
        }.items():
            yield f"client's {name}", self._of_client(values)

    def _by(self, field: str, values: Iterable[object]) -> Column:
        """Spread what is known of each distinct target, method or referrer over the requests."""
        return np.asarray(np.array(list(values))[self._requests[field]])

    def _of_client(self, values: Column) -> Column:
        return np.asarray(values[self._clients.of_row[self.visits.first]])

    def _uses(self, method: str) -> Column:
        return self._by("method", (used == method for used in self._traffic.methods))

    def _recent_pages(self) -> Column:
        """For each request, the pages that its visit took in the window that ends with it."""
        clock = self._requests["time"] + (self.visits.of_row << 38)  # one that no two visits share
        before = np.concatenate([[0], np.cumsum(self._is_page)])
        return np.asarray(before[1:] - before[np.searchsorted(clock, clock - CLICK_WINDOW, "right")])


def _path_of(referrer: str) -> str:
    _, scheme, rest = referrer.partition("?")[0].partition("://")
    return "/" + rest.partition("/")[2] if scheme else ""
