"""Web addresses: as a browser would request them, and as keys that ignore their spelling."""

import fnmatch
import re
import string
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL, check_url

from classifier.errors import InputError
from classifier.page import with_route
from classifier.sites import suffixes

MAX_URL_LENGTH = 2_000

_NOISE = r"utm_\w+|(?:fb|g|d|ms|y|tw)cl[k]?id|[gw]braid|mc_[ce]id|igshid|_ga|_gl|_hs\w+|mkt_tok|srsltid"
_SESSION = r"(?:php|j|asp)?sess(?:ion)?_?id\w*|cfid|cftoken|oscsid|zenid"
_NOISE_PARAMETER = re.compile(rf"(?:{_NOISE}|{_SESSION})=|s(?:id)?=[0-9a-f]{{32}}$", re.IGNORECASE)
_PATH_SESSION = re.compile(rf";(?:{_SESSION})=[^/;?]*", re.IGNORECASE)
_ESCAPABLE = re.compile(r"%[0-9a-fA-F]{2}|[^\w/%.~=&?+-]")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)


def typed_url(text: str) -> str:
    """The URL that a person means by what they typed, with or without its `https://`."""
    text = text.strip()
    problem = InputError(f"{text[:200]!r} is not a web address. Expected one like https://example.org/.")
    has_scheme = _SCHEME.match(text)
    try:
        url = URL(text if has_scheme else f"https://{text.removeprefix('//')}")
    except ValueError:
        raise problem from None
    looks_like_host = "." in text.split("/")[0] or url.hostname == "localhost" or text.startswith(("[", "//"))
    if url.protocol not in ("http:", "https:") or not (has_scheme or (looks_like_host and not url.username)):
        raise problem
    if url.username or url.password:
        raise InputError(f"The address on {url.hostname} holds a login, which a directory must not publish.")
    if len(url.href) > MAX_URL_LENGTH:
        raise InputError(f"{text[:60]!r}… is longer than {MAX_URL_LENGTH:,} characters.")
    return clean_url(with_route(url.href))


def spellings(typed: str) -> list[str]:
    """The URLs that a person may mean, with or without a closing slash. A missing scheme may be either."""
    path, mark, query = typed_url(typed).partition("?")
    urls = [
        it + mark + query
        for it in (path, path[:-1] if path.endswith("/") else f"{path}/")
        if it.count("/") > 2
    ]
    return urls if "://" in typed else [*urls, *(url.replace("https:", "http:", 1) for url in urls)]


def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


def split_url(url: str) -> tuple[str, str]:
    """An absolute URL's origin, and the path and query that follow it."""
    cut = url.find("/", 8)
    return url[:cut], url[cut:]


def host_of(url: str) -> str:
    """The host of a normalised URL, without port or trailing dot; nothing unless it is on the web."""
    return _origin_host(split_url(url)[0]) if is_web(url) else ""


@lru_cache(maxsize=20_000)
def _origin_host(origin: str) -> str:
    return URL(origin).hostname.rstrip(".") if check_url(origin) else ""


@lru_cache(maxsize=20_000)
def registered_domain(host: str) -> str:
    """What one owner holds: example.org for www.example.org, but each blog of a platform that says so."""
    if host.startswith("[") or host.rpartition(".")[2].isdigit():
        return host.strip("[]")
    return suffixes()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])


def clean_url(url: str) -> str:
    """Drop the tracking and session parameters of a normalised URL. The rest keeps its spelling."""
    if ";" in url and is_web(url):
        origin, rest = split_url(url)
        url = origin + _PATH_SESSION.sub("", rest)
    if "?" not in url:
        return url
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _NOISE_PARAMETER.match(part))
    return f"{address}?{kept}" if kept else address


def url_key(url: str) -> int:
    """A 64-bit number that is the same for every spelling of a cleaned URL."""
    origin, rest = split_url(url)
    path, _, query = _ESCAPABLE.sub(_one_spelling, rest).partition("?")
    if "&" in query:
        query = "&".join(sorted(query.split("&"), key=lambda part: part.partition("=")[0]))
    canonical = f"{origin.replace('.:', ':').rstrip('.')}{path}?{query}"
    return int.from_bytes(blake2b(canonical.encode(), digest_size=8).digest(), signed=True)


def _one_spelling(match: re.Match[str]) -> str:
    return quote(unquote_to_bytes(match[0]), safe="")


def typed_patterns(text: str) -> list[str]:
    """Shell-style patterns on the whole URL, between commas or spaces."""
    patterns = list(filter(None, re.split(r"[,\s]+", text)))
    for pattern in patterns:
        if not pattern.startswith(("*", "http")):
            raise InputError(f"{pattern!r} matches no whole URL. Did you mean '*{pattern.rstrip('*')}*'?")
    return patterns


def matcher(patterns: Iterable[str]) -> re.Pattern[str] | None:
    """A URL is matched as it is requested, so letters that are not ASCII are escaped."""
    escaped = [fnmatch.translate(quote(pattern, safe=string.punctuation)) for pattern in patterns]
    return re.compile("|".join(escaped)) if escaped else None
