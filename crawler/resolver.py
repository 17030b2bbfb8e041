"""Refuses private addresses at the moment of connecting, so that no trick of DNS gets round it."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.resolver import CachingHostnameResolver
from twisted.internet.base import ReactorBase
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from zope.interface import implementer

from crawler.scope import Scope, is_private
from crawler.spiders.base import spider_of


@implementer(IHostnameResolver)
class PublicResolver:
    """Passes on only the public addresses of a host, unless the user named it."""

    def __init__(self, reactor: ReactorBase, resolver: Any, crawler: Crawler) -> None:
        self._reactor, self._resolver, self._crawler = reactor, resolver, crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: ReactorBase) -> Self:
        return cls(reactor, CachingHostnameResolver.from_crawler(crawler, reactor), crawler)

    def install_on_reactor(self) -> None:
        self._reactor.installNameResolver(self)  # type: ignore[arg-type]

    def resolveHostName(self, resolutionReceiver: Any, hostName: str, *args: Any, **kwargs: Any) -> Any:
        receiver = _Filter(resolutionReceiver, hostName, spider_of(self._crawler).frontier.scope)
        return self._resolver.resolveHostName(receiver, hostName, *args, **kwargs)


@implementer(IResolutionReceiver)
class _Filter:
    def __init__(self, receiver: Any, name: str, scope: Scope) -> None:
        self._receiver, self._scope = receiver, scope
        self._host = f"[{name}]" if ":" in name else name.rstrip(".")

    def resolutionBegan(self, resolution: Any) -> None:
        self._receiver.resolutionBegan(resolution)

    def addressResolved(self, address: Any) -> None:
        if is_private(address.host) and not self._scope.may_be_private(self._host):
            self._scope.unmasked.add(self._host)
        else:
            self._receiver.addressResolved(address)

    def resolutionComplete(self) -> None:
        self._receiver.resolutionComplete()
