"""Refuses private addresses at the moment of connecting, so that no trick of DNS gets round it."""

from typing import Any

from scrapy.resolver import CachingHostnameResolver, dnscache
from twisted.internet.base import ReactorBase
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from zope.interface import implementer

from crawler.frontier.scope import Scope, resolves_privately
from crawler.urls import host_of

CACHED_NAMES = 10_000

scopes: set[Scope] = set()  # of the spiders that are running. They share the reactor, and so its resolver


def enter(scope: Scope) -> None:
    if not scopes:
        dnscache.clear()  # whose entries never expire
    scopes.add(scope)


def is_let_through(host: str, scope: Scope) -> bool:
    return scope.may_be_private(host) or (scope.proxy is not None and host == host_of(scope.proxy + "/"))


@implementer(IHostnameResolver)
class PublicResolver:
    """Passes on only the public addresses of a host, unless the user named it."""

    def __init__(self, reactor: ReactorBase) -> None:
        self._resolver = CachingHostnameResolver(reactor, CACHED_NAMES)

    def resolveHostName(self, resolutionReceiver: Any, hostName: str, *args: Any, **kwargs: Any) -> Any:
        receiver: Any = _Filter(resolutionReceiver, hostName)
        return self._resolver.resolveHostName(receiver, hostName, *args, **kwargs)


@implementer(IResolutionReceiver)
class _Filter:
    def __init__(self, receiver: Any, name: str) -> None:
        self._receiver, self._host = receiver, f"[{name}]" if ":" in name else name.rstrip(".")

    def resolutionBegan(self, resolution: Any) -> None:
        self._receiver.resolutionBegan(resolution)

    def addressResolved(self, address: Any) -> None:
        if resolves_privately(address.host) and not any(
            is_let_through(self._host, scope) for scope in scopes
        ):
            for scope in scopes:
                scope.unmasked.add(self._host)
        else:
            self._receiver.addressResolved(address)

    def resolutionComplete(self) -> None:
        self._receiver.resolutionComplete()
