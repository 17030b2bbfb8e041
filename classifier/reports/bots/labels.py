"""Labels that a log gives for free: what each client says about itself."""

from enum import IntEnum
from functools import cache

import numpy as np
from crawlerdetect import CrawlerDetect

from classifier.reports.bots.traffic import Column, Traffic

MAX_AGENT_LENGTH = 500  # the list is slow on long strings, and real agents are shorter


class Claim(IntEnum):
    BROWSER = 0  # an example of a person, for want of better
    UNKNOWN = 1  # neither a known bot nor a browser, so no example at all
    KNOWN_AGENT = 2
    NO_AGENT = 3
    ROBOTS_TXT = 4


ANNOUNCEMENTS = {
    Claim.KNOWN_AGENT: "its agent is a known bot's",
    Claim.NO_AGENT: "it sent no agent",
    Claim.ROBOTS_TXT: "it asked for robots.txt",
}


def asks_for_robots_txt(traffic: Traffic) -> Column:
    """For each request."""
    is_robots_txt = np.array([target.partition("?")[0] == "/robots.txt" for target in traffic.targets])
    return np.take(is_robots_txt, traffic.requests["target"])


def claims(traffic: Traffic) -> Column:
    """For each client. One request for robots.txt marks all its visits, since bots cache the file."""
    detector = CrawlerDetect()

    @cache
    def claim(agent: str | None) -> Claim:
        if agent is None:
            return Claim.BROWSER
        if agent.strip() in ("", "-"):
            return Claim.NO_AGENT
        if detector.is_crawler(agent[:MAX_AGENT_LENGTH]):
            return Claim.KNOWN_AGENT
        return Claim.BROWSER if agent.startswith(("Mozilla/", "Opera/")) else Claim.UNKNOWN

    found = np.array([claim(client.agent) for client in traffic.clients])
    askers = traffic.requests["client"][asks_for_robots_txt(traffic)]
    found[askers[found[askers] <= Claim.UNKNOWN]] = Claim.ROBOTS_TXT
    return found
