"""Judging stored pages again."""

import pytest

import crawler
from crawler.models.fitted import Models
from tests import corpus


@pytest.fixture
def api(directory, site, crawl):
    paths = {topic: corpus.add_section(site, topic, 10) for topic in ("birds", "trees")}
    crawl([(site.url(it), topic.title()) for topic in paths for it in paths[topic][:3]], "--min-score", 0)
    return crawler.Directory(directory.path)


def test_only_the_copy_of_a_new_listing_is_judged_in_a_second_round(api, directory, site, monkeypatch):
    listing, copy = site.url("/birds/7"), site.url("/birds/8")
    ids = dict(directory.db.execute("select url, id from pages"))
    lines = "\n".join(corpus.text("birds", number)[:200] for number in range(4))
    directory.db["sections"].update(ids[listing], {"body": lines, "anchors": lines})
    directory.db["pages"].update(ids[copy], {"excluded": "duplicate", "duplicate_of": ids[listing]})
    judged, classify = [], Models.classify
    monkeypatch.setattr(
        Models, "classify", lambda self, pages: judged.extend(it.url for it in pages) or classify(self, pages)
    )
    api.reclassify()
    assert "index page" in api.explain(listing).reason
    assert api.explain(copy).category == "Birds"
    assert judged[-1] == copy and len(judged) == len(set(judged))


def test_undo_files_pages_again_only_if_a_run_has_learnt_from_the_edit(api, site):
    api.file(site.url("/birds/7"), None)
    assert [it.kind for it in api.undo()] == ["undo"]
    api.file(site.url("/birds/7"), None)
    api.reclassify()
    assert [it.kind for it in api.undo()] == ["undo", "run"]
