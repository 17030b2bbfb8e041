"""Scrapy's download handler, fit for any user's machine and for sloppy servers.

These go through private names of Scrapy and Twisted, which offer no other way.
"""

import ssl
from typing import Any

import certifi
from cachetools import LRUCache
from OpenSSL import SSL, crypto
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from twisted.internet._sslverify import ClientTLSOptions, IOpenSSLTrustRoot, _verifyCB
from twisted.internet.ssl import CertificateOptions
from twisted.web._newclient import HTTPClientParser
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer

from classifier.sites import suffixes

MAX_HEADER_LINE = 256 * 1024  # bytes, as in Chromium; Twisted hangs up at 16 kB

certificate_errors: LRUCache[str, int] = LRUCache(1_000)  # OpenSSL's latest, by host


class DownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        HTTPClientParser.MAX_LENGTH = MAX_HEADER_LINE
        cookies._split_domain = suffixes()  # or the first cookie would start a download
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = _SharedContext(self._contextFactory._get_cert_options_kwargs())  # type: ignore[assignment, attr-defined]


@implementer(IOpenSSLTrustRoot)
class _Roots:
    """certifi's and the system's. pyOpenSSL by itself finds none on Windows and most Macs."""

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        context.load_verify_locations(certifi.where())
        context.set_default_verify_paths()
        store = context.get_cert_store()
        assert store
        for root in ssl.create_default_context().get_ca_certs(binary_form=True):
            store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, root))


@implementer(IPolicyForHTTPS)
class _SharedContext:
    """The roots are loaded once, at the first connection."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = CertificateOptions(trustRoot=_Roots(), **options)  # type: ignore[arg-type]

    def creatorForNetloc(self, hostname: bytes, port: int) -> ClientTLSOptions:
        return _Verifier(self._options._makeTLSConnection, hostname.decode("ascii"))


class _Verifier(ClientTLSOptions):
    """Twisted's own verification, noting why a certificate fails."""

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:
        connection = super().clientConnectionForTLS(tlsProtocol)
        verify = _verifyCB(tlsProtocol, self._hostnameIsDnsName, self._hostnameASCII)

        def note(connection: SSL.Connection, certificate: Any, error: int, depth: int, ok: Any) -> bool:
            certificate_errors[self._hostname] = 0 if ok else error
            return bool(verify(connection, certificate, error, depth, ok))

        connection.set_verify(SSL.VERIFY_PEER | SSL.VERIFY_FAIL_IF_NO_PEER_CERT, note)
        return connection
