"""The search services: any MediaWiki, such as Wikipedia, and any SearXNG instance."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from typing import Any, Protocol
from urllib.parse import urljoin

from crawler.discovery.client import Client, ServiceError

ARTICLES = 5  # whose links are taken; those further down a wiki's results are seldom on the topic
MOST_REPLIES = 5  # to one query, if they come in pages


class Service(Protocol):
    url: str

    def search(self, query: str, count: int) -> list[str]:
        """URLs, the best first. `count` is how many are wanted; there may be more, or fewer."""


class MediaWiki:
    """Articles, and then the pages that they cite."""

    def __init__(self, client: Client, url: str) -> None:
        self._client = client
        self.url = url if url.endswith(".php") else urljoin(url.rstrip("/") + "/", "w/api.php")

    def search(self, query: str, count: int) -> list[str]:
        with _expecting(self.url, "MediaWiki"):
            answer = self._ask(list="search", srsearch=query, srwhat="text", srlimit=ARTICLES, srprop="")
            ids = [hit["pageid"] for hit in answer["query"]["search"]]
            articles, links = dict[int, str](), defaultdict[int, list[str]](list)
            for page in self._pages(ids) if ids else ():
                if "fullurl" in page:
                    articles[page["pageid"]] = str(page["fullurl"])
                links[page["pageid"]] += [str(it["url"]) for it in page.get("extlinks", ())]
            cited = chain.from_iterable(zip_longest(*(links[id] for id in ids)))
            return [*(articles[id] for id in ids if id in articles), *filter(None, cited)]

    def _pages(self, ids: list[int]) -> Iterator[dict[str, Any]]:
        """A page comes again in each reply, with more of its links."""
        wanted = {
            "prop": "info|extlinks",
            "inprop": "url",
            "ellimit": "max",
            "pageids": "|".join(map(str, ids)),
        }
        onward: dict[str, object] = {}
        for _ in range(MOST_REPLIES):
            answer = self._ask(**wanted, **onward)
            yield from answer["query"]["pages"]
            if not (onward := answer.get("continue", {})):
                return

    def _ask(self, **query: object) -> dict[str, Any]:
        answer = self._client.get(self.url, action="query", format="json", formatversion=2, **query)
        if error := answer.get("error"):
            raise ServiceError(f"{self.url} refused the query: {str(error['info'])[:300]}")
        return answer


class SearXNG:
    def __init__(self, client: Client, url: str, language: str) -> None:
        self._client, self._language = client, language
        self.url = url.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"

    def search(self, query: str, count: int) -> list[str]:
        found: dict[str, None] = {}
        with _expecting(self.url, "SearXNG"):
            for number in range(1, MOST_REPLIES + 1):
                answer, before = self._ask(query, number), len(found)
                found |= dict.fromkeys(str(it["url"]) for it in answer["results"] if it.get("url"))
                if not found and (failed := answer.get("unresponsive_engines")):
                    engines = ", ".join(f"{name} ({cause})" for name, cause in failed)
                    raise ServiceError(
                        f"{self.url} found nothing, since its engines failed: {engines[:300]}."
                    )
                if len(found) == before or len(found) >= count:
                    break
        return list(found)

    def _ask(self, query: str, number: int) -> dict[str, Any]:
        # A word that starts with one of these would choose an engine, or send the query on to another site.
        plain = " ".join(word.lstrip("!:?<") for word in query.split())
        try:
            return self._client.get(self.url, q=plain, format="json", language=self._language, pageno=number)
        except ServiceError as error:
            if error.status != 403:
                raise
            raise ServiceError(
                f"{self.url} has JSON turned off (HTTP 403). "
                "Add json to search.formats in its settings.yml, or name another instance."
            ) from None


@contextmanager
def _expecting(url: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError):
        raise ServiceError(f"{url} does not answer as {kind} does. Check its address.") from None
