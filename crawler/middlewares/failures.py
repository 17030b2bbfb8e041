"""From the exception that ended a download to a reason that people can read."""

from scrapy import exceptions

from classifier.documents import MAX_SIZE
from crawler.frontier.scope import Scope
from crawler.items import PRIVATE, Trouble, Visit

_TOO_LARGE = f"larger than {MAX_SIZE // 10**6} MB"
_KNOWN: dict[type[Exception], tuple[str, Trouble | None]] = {
    exceptions.CannotResolveHostError: ("host not found", Trouble.HOST),
    exceptions.DownloadConnectionRefusedError: ("connection refused", Trouble.HOST),
    exceptions.DownloadTimeoutError: ("took too long", Trouble.SLOW),
    exceptions.DownloadCancelledError: (_TOO_LARGE, None),
    exceptions.DownloadFailedError: ("connection lost", Trouble.HOST),
    exceptions.ResponseDataLossError: ("answer cut short", Trouble.PAGE),
    exceptions.DecompressionError: ("cannot be decompressed", None),
}


def explain_failure(visit: Visit, error: BaseException | None, scope: Scope) -> None:
    message = str(error)
    if scope.refusal(visit.url, visit.candidate.host) == PRIVATE:
        visit.reason = PRIVATE
    elif "MAXSIZE" in message:
        visit.reason = _TOO_LARGE
    elif isinstance(error, exceptions.IgnoreRequest):
        visit.reason = message or "ignored by a middleware"
    elif any(word in message for word in ("SSL", "VerificationError", "certificate")):
        visit.reason = "TLS failed (the certificate is invalid, or the server has no https)"
    else:
        known = (_KNOWN[kind] for kind in type(error).__mro__ if kind in _KNOWN)
        visit.reason, visit.trouble = next(known, (f"{type(error).__name__}: {message[:100]}", None))
        if visit.trouble is None and isinstance(error, OSError):
            visit.trouble = Trouble.HOST
