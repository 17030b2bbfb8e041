"""The tree as a SKOS concept scheme in Turtle, with each page as a document about its concept."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from classifier.tree import ROOT, SLASH
from crawler.directory.listing import Listing
from crawler.urls import is_web

PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> .
"""
# Names are relative, so that they resolve against wherever the file is published.
SCHEME = "<#scheme>"
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def write(listing: Listing) -> Iterator[str]:
    tops = listing.children(ROOT) if listing.branch == ROOT else [listing.branch]
    yield PREFIXES
    yield _statements(
        SCHEME,
        ("a", "skos:ConceptScheme"),
        ("dct:title", _literal(listing.title)),
        ("skos:prefLabel", _literal(listing.title)),
        ("skos:hasTopConcept", _concepts(*tops)),
    )
    for id in listing.categories():
        category = listing.tree[id]
        yield _statements(
            _concepts(id),
            ("a", "skos:Concept"),
            ("skos:inScheme", SCHEME),
            ("skos:prefLabel", _literal(category.name.replace(SLASH, "/"))),
            ("skos:definition", _literal(category.description)),
            ("skos:topConceptOf", SCHEME) if id in tops else ("skos:broader", _concepts(category.parent)),
            ("skos:narrower", _concepts(*listing.children(id))),
            ("skos:historyNote", _literal("Grown during the crawl." if category.origin == "grown" else "")),
        )
    for entry in listing.entries():
        if is_web(entry.url):
            yield _statements(
                _iri(entry.url),
                ("dct:title", _literal(entry.title)),
                ("dct:description", _literal(entry.description)),
                ("dct:subject", _concepts(entry.category_id)),
                ("dct:hasPart", ", ".join(_iri(url) for url, _ in entry.pages)),
            )


def _statements(subject: str, *pairs: tuple[str, str]) -> str:
    said = " ;\n    ".join(f"{predicate} {value}" for predicate, value in pairs if value)
    return f"\n{subject} {said} .\n"


def _iri(url: str) -> str:
    return f"<{_NOT_IN_IRI.sub(lambda match: quote(match[0]), url)}>"


def _concepts(*ids: int) -> str:
    return ", ".join(f"<#category-{id}>" for id in ids)


def _literal(text: str) -> str:
    """Every escape in a JSON string means the same in Turtle."""
    return json.dumps(text, ensure_ascii=False) if text else ""
