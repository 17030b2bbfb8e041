import json

import pytest
from click.testing import CliRunner

from crawler.cli.commands.explain import explain as explain_command
from crawler.directory.edits import file_pages
from crawler.store import state
from crawler.store.seeds import START, add_seed


@pytest.fixture
def explain(directory):
    def explain(url, as_json=True):
        arguments = [url, f"--db={directory.path}", *(["--json"] if as_json else [])]
        output = CliRunner().invoke(explain_command, arguments, catch_exceptions=False).stdout
        return json.loads(output) if as_json else output

    return explain


def test_listed_page_has_its_chain_probabilities_and_terms(nature, explain):
    old = nature.link("http://old.example/hawk", parent_id=1, anchor="a hawk", score=0.6)
    hawk = nature.add("Hawk", body="Broad wings and barred feathers.", link={"parent_id": old, "score": 0.6})
    nature.db["frontier"].update(old, {"target_id": hawk})
    add_seed(nature.db, 1, None, START, named=True)
    nature.train()

    told = explain("old.example/hawk?utm_source=mail#top")
    assert (told["status"], told["category"], told["score"]) == ("listed", "Nature/Birds", 0.6)
    assert [(hop["via"], hop["url"], hop["anchor"]) for hop in told["chain"]] == [
        ("seed", "https://example.org/barn-owl", ""),
        ("link", "http://old.example/hawk", "a hawk"),
        ("redirect", "https://example.org/hawk", ""),
    ]
    assert [list(level) for level in told["levels"]] == [
        ["Nature", "Space"],
        ["Nature/Birds", "Nature/Trees"],
    ]
    assert "wings" in told["terms"]
    assert 'http://old.example/hawk  "a hawk"  score 0.60' in explain("example.org/hawk", as_json=False)


@pytest.mark.parametrize(
    ("url", "status", "words"),
    [
        ("example.org/tax-forms", "off topic", "relevance of 0.10"),
        ("example.org/owl-copy", "excluded", "duplicate of https://example.org/barn-owl"),
        ("example.org/oak", "off topic", "you filed it"),
        ("example.org/weak", "pruned", "scored 0.002"),
        ("example.org/drafts", "skipped", "robots.txt"),
        ("example.org/gone", "failed", "HTTP 404"),
        ("example.org/next", "waiting", "Not fetched yet"),
        ("example.org/unheard-of", "unknown", "Never seen"),
        ("elsewhere.example/", "unknown", "outside hosts"),
    ],
)
def test_unlisted_url_has_its_reason(nature, explain, url, status, words):
    nature.link("https://example.org/weak", "pruned", score=0.002, parent_id=1)
    nature.link("https://example.org/drafts", "skipped", reason="disallowed by robots.txt")
    nature.link("https://example.org/gone", "failed", reason="HTTP 404")
    nature.link("https://example.org/next", "waiting")
    file_pages(nature.db, [3], None)
    state.HOSTS.set(nature.db, ["example.org"])
    told = explain(url)
    assert told["status"] == status
    assert words in told["reason"]


def test_redirect_loop_ends(directory, explain):
    directory.link("https://example.org/a", target_id=2, parent_id=2)
    directory.link("https://example.org/b", "failed", reason="redirect loop", target_id=1, parent_id=1)
    assert "redirect loop" in explain("example.org/a")["reason"]
