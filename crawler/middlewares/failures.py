"""From the exception that ended a download to a reason that people can read."""

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from service_identity import CertificateError, VerificationError
from twisted.internet.error import ConnectError

from classifier.documents import MAX_SIZE
from crawler.engine.downloading import certificate_errors
from crawler.frontier.scope import Scope
from crawler.items import PRIVATE, Trouble, Visit

UNREACHABLE = NOT_FOUND, REFUSED, NO_ROUTE, TIMEOUT = (
    "host not found",
    "connection refused",
    "no connection",
    "took too long",
)

_TOO_LARGE = f"larger than {MAX_SIZE // 10**6} MB"
_KNOWN: dict[type[Exception], tuple[str, Trouble | None]] = {
    exceptions.CannotResolveHostError: (NOT_FOUND, Trouble.HOST),
    exceptions.DownloadConnectionRefusedError: (REFUSED, Trouble.HOST),
    exceptions.DownloadTimeoutError: (TIMEOUT, Trouble.SLOW),
    exceptions.DownloadCancelledError: (_TOO_LARGE, None),
    exceptions.DownloadFailedError: ("connection lost", Trouble.HOST),
    exceptions.ResponseDataLossError: ("answer cut short", Trouble.PAGE),
    exceptions.DecompressionError: ("cannot be decompressed", None),
    TunnelError: ("the proxy would not connect to it", Trouble.HOST),
    ConnectError: (NO_ROUTE, Trouble.HOST),
    OSError: (NO_ROUTE, Trouble.HOST),
}
_CERTIFICATE = {  # by OpenSSL's X509_V_ERR number
    9: "the certificate is not valid yet",
    10: "the certificate has expired",
    18: "the certificate is self-signed",
    19: "the certificate is from an unknown authority",
    20: "the server leaves out an intermediate certificate, or the authority is unknown",
}


def explain_failure(visit: Visit, error: BaseException | None, scope: Scope) -> None:
    """It goes by types, since messages quote the URL, which may hold any word."""
    causes = [failure.value for failure in getattr(error and error.__cause__, "reasons", ())]
    if scope.refusal(visit.url, visit.candidate.host) == PRIVATE:
        visit.reason = PRIVATE
    elif isinstance(error, exceptions.IgnoreRequest):
        is_too_large = "exceeded DOWNLOAD_MAXSIZE" in str(error)
        visit.reason = _TOO_LARGE if is_too_large else str(error) or "ignored by a middleware"
    elif any(isinstance(cause, VerificationError | CertificateError) for cause in causes):
        visit.reason = "TLS failed: the certificate is for another host"
    elif any(isinstance(cause, SSL.Error) for cause in causes):
        problem = _CERTIFICATE.get(certificate_errors.get(visit.candidate.host.strip("[]"), 0))
        visit.reason = f"TLS failed: {problem or 'the server has no https, or none that is safe'}"
        visit.trouble = None if problem else Trouble.HOST
    else:
        known = (_KNOWN[kind] for kind in type(error).__mro__ if kind in _KNOWN)
        visit.reason, visit.trouble = next(known, (f"{type(error).__name__}: {str(error)[:100]}", None))
        if scope.proxy and visit.reason in (NOT_FOUND, REFUSED, NO_ROUTE):
            visit.reason = f"the proxy cannot be reached ({visit.reason})"
