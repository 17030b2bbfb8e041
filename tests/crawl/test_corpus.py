"""What a researcher takes away: the JSON Lines export, and the responses themselves."""

import gzip
import json
from hashlib import sha256

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.corpus import add_section, page
from tests.loopback import Reply


def responses(path):
    found = []
    with path.open("rb") as file:
        for record in ArchiveIterator(file, check_digests="raise"):
            body = record.raw_stream.read()
            assert record.digest_checker.passed is not False
            if record.rec_type == "response":
                found.append(("/" + record.rec_headers["WARC-Target-URI"].split("/", 3)[3], body))
    return found


@pytest.mark.parametrize("name", ["pages.warc.gz", "pages.warc"])
def test_a_warc_has_the_responses_as_they_came_and_survives_a_kill(site, crawl, tmp_path, name):
    paths, packed = add_section(site, "birds", 8), gzip.compress(page("birds", 0, ["/birds/1"]).encode())
    site.add(paths[0], packed, headers={"Content-Encoding": "gzip"})
    chunked = page("birds", 1, paths).encode()
    site.add(
        paths[1], lambda _: Reply(iter([b"%x\r\n%s\r\n0\r\n\r\n" % (len(chunked), chunked)]), 200, CHUNKED)
    )
    crawl(site.url(paths[0]), "--warc", name, "--max-pages", 4)
    before = responses(warc := tmp_path / name)
    assert sorted(path for path, _ in before) == sorted(site.requested)
    assert (dict(before)[paths[0]], dict(before)[paths[1]]) == (packed, chunked)
    warc.write_bytes(warc.read_bytes()[:-40])  # as a kill in the middle of a write leaves it
    crawl(site.url(paths[0]), "--warc", name)
    after = responses(warc)
    assert after[: len(before) - 1] == before[:-1]
    assert len(after) == len(site.requested) - 1


CHUNKED = {"Transfer-Encoding": "chunked"}


@pytest.mark.parametrize("name", ["notes.txt", "notes.gz"])
def test_another_file_is_not_taken_for_a_warc(site, crawl, tmp_path, name):
    (tmp_path / name).write_text("Mine")
    assert "left alone" in crawl(site.url(), "--warc", name, status=2).stderr
    assert (tmp_path / name).read_text() == "Mine"
    assert not site.requested


def test_the_corpus(site, crawl, webgrove):
    paths = add_section(site, "birds", 8)
    head = '<meta name=author content="Marsh Desk"><meta name=date content=2024-03-05>'
    site.add(paths[5], page("birds", 5, head=head, body="<h2>Calls</h2><pre>hoo\n  hoo</pre>"))
    crawled = crawl([(site.url(path), "Birds") for path in paths[:3]], "--min-score", 0)

    def exported(*options):
        lines = webgrove("export", "--format", "jsonl", "-", *options).stdout.splitlines()
        return {row["url"]: row for row in map(json.loads, lines)}

    row = exported()[site.url(paths[5])]
    assert (row["author"], row["published"], row["language"]) == ("Marsh Desk", "2024-03-05", "en")
    assert "## Calls\n\n```\nhoo\n  hoo\n```" in row["markdown"]
    assert row["sha256"] == sha256(row["text"].encode()).hexdigest()
    assert row["listed_at"] >= row["fetched_at"]
    assert len(crawled.listed) == 8
    assert set(exported("--min-relevance", 1)) == {site.url(path) for path in paths[:3]}
