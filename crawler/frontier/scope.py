"""Which hosts and URLs a crawl may contact."""

import ipaddress
import os
import re
from collections.abc import Iterable
from functools import lru_cache

from ada_url import URL, check_url

from classifier.errors import InputError
from crawler.items import OUTSIDE, PRIVATE
from crawler.urls import MAX_URL_LENGTH, matcher

NOT_WEB, TOO_LONG, HAS_LOGIN = "not http or https", "URL too long", "URL holds a login"
ANY = "any"

_LOCAL_DOMAINS = ("localhost", "local", "internal", "lan", "test", "example")
_FAKE = ipaddress.ip_network("198.18.0.0/15")  # into which some VPNs map every name
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Scope:
    def __init__(
        self,
        hosts: Iterable[str] = (),
        named: Iterable[str] = (),
        *,
        include: Iterable[str] = (),
        exclude: Iterable[str] = (),
        proxy: str | None = None,
    ) -> None:
        self.hosts, self.proxy = frozenset(hosts), _typed_proxy(proxy or os.environ.get("WEBGROVE_PROXY"))
        self._include, self._exclude = matcher(include), matcher(exclude)
        self._named = set(named)
        self.unmasked: set[str] = set()  # names that turned out to stand for a private address

    def name(self, hosts: Iterable[str]) -> None:
        """Note hosts that the user gave as seeds, which may therefore be private."""
        self._named.update(hosts)

    def refusal(self, url: str, host: str) -> str | None:
        """Why this URL must not be requested, as far as can be told without looking its host up."""
        if not host:
            return NOT_WEB
        if len(url) > MAX_URL_LENGTH:
            return TOO_LONG
        if "@" in url and "@" in url.split("/", 3)[2]:
            return HAS_LOGIN
        if self.hosts and not self._is_within(host):
            return OUTSIDE
        private = is_private(host) or host in self.unmasked
        return PRIVATE if private and not self.may_be_private(host) else None

    def is_fenced(self, url: str, is_seed: bool = False) -> bool:
        """Whether the user's patterns keep this URL out. A seed need not be among the included."""
        is_included = is_seed or not self._include or self._include.match(url)
        return not is_included or bool(self._exclude and self._exclude.match(url))

    def may_be_private(self, host: str) -> bool:
        """Anyone can point a subdomain of a public name at a private address, so those are not covered."""
        is_local = host.rpartition(".")[2] in _LOCAL_DOMAINS
        return host in self._named or host in self.hosts or (is_local and self._is_within(host))

    def _is_within(self, host: str) -> bool:
        while host and host not in self.hosts:
            host = host.partition(".")[2]
        return bool(host)


@lru_cache(maxsize=20_000)
def is_private(host: str) -> bool:
    """Whether this is an address, or a name for this machine, that the public web cannot reach."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return not address.is_global or address.is_multicast or address.is_reserved


def resolves_privately(address: str) -> bool:
    """Whether a name that has this address is a private host."""
    return is_private(address) and ipaddress.ip_address(address) not in _FAKE


def _typed_proxy(text: str | None) -> str | None:
    if not text:
        return None
    url = text.strip() if "://" in text else f"http://{text.strip()}"
    if not url.startswith("http://") or not check_url(url):  # it may hold a password, so it is not quoted
        raise InputError(
            "proxy is not the URL of an HTTP proxy. Expected one like http://proxy.example.org:3128."
        )
    return url


def typed_hosts(text: str) -> tuple[str, ...]:
    """Host names from a comma-separated list, in which people also paste URLs, ports and `*.`."""
    if text.strip() == ANY:
        return ()
    hosts = []
    for name in filter(None, re.split(r"[,\s]+", text)):
        bare = name.rpartition("://")[2].removeprefix("*").removeprefix(".")
        bare = f"[{bare}]" if bare.count(":") > 1 and "[" not in bare else bare
        if bare.partition("/")[2]:
            raise InputError(
                f"hosts takes no path, as in {name!r}. To stay below one, use include: '*://{bare.rstrip('*')}*'."
            )
        try:
            hosts.append(URL(f"http://{bare}").hostname.rstrip("."))
        except ValueError:
            raise InputError(f"hosts: {name!r} is not a host name. Expected one like example.org.") from None
    if not hosts:
        raise InputError(f"hosts is empty. Name some, or say {ANY} for any public host.")
    return tuple(hosts)
