import json
import random
from collections import Counter
from itertools import count

import numpy as np
import pytest
from click.testing import CliRunner

from classifier.errors import InputError
from classifier.reports.sites.site import TOP_PAGES, Site, SitePage, survey
from classifier.reports.sites.usefulness import Bins, Labelled, counts, curve, validate
from classifier.sites import site_of
from crawler.cli.commands.sites import sites
from crawler.reports.sites.inputs import read_labels, read_queries
from crawler.reports.sites.subjects import read_subject
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database, transaction
from crawler.urls import host_of, url_key

THEMES = [
    "compost soil mulch worms manure humus loam peat",
    "roses pruning thorns petals climbing blooms stems buds",
    "tomato greenhouse seedlings ripen vines trusses blight canes",
    "pond lilies frogs pump algae liner newts reeds",
    "lawn mower turf moss weeds stripes clover rake",
]


def make_directory(path, spread):
    """`spread` gives each host a theme for each of its pages; None is a page off topic."""
    rng, ids = random.Random(0), count(1)
    with open_database(path, create=True) as db, transaction(db):
        category = given_category(db, load_tree(db), "Gardens")
        for host, themes in spread.items():
            for theme in themes:
                url = f"https://{host}/{(id := next(ids))}"
                add_url(db, id, url)
                filing = (None, 0.1) if theme is None else (category, 0.9)
                db.execute(
                    """insert into pages (id, url, host, title, description, category_id, relevance, sequence,
                    fetched_at) values (?, ?, ?, '', '', ?, ?, ?, '')""",
                    [id, url, host, *filing, id],
                )
                body = " ".join(rng.choices(THEMES[theme or 0].split(), k=60))
                db.execute("insert into sections values (?, '', '', '', '', '', '', ?, '')", [id, body])
    return path


def add_url(db, id, url, target=None):
    sql = "insert into frontier (id, key, url, host, state, target_id) values (?, ?, ?, ?, 'done', ?)"
    db.execute(sql, [id, url_key(url), url, host_of(url), target])


@pytest.fixture
def garden(tmp_path):
    spread = {
        "www.broad.co.uk": [0, 1, 2],
        "blog.broad.co.uk": [3, 4, 4],
        "narrow.com": [1] * 25,
        "mixed.org": [0, 1, 2, 3, 4] + [None] * 20,
        "two.net": [0, 0, 2, 2, 3] * 2,
        "astray.com": [None] * 5,
    }
    return make_directory(tmp_path / "garden.db", spread)


def run(*args):
    return CliRunner().invoke(sites, list(map(str, args)), catch_exceptions=False)


def results(*args):
    return [json.loads(row) for row in run(*args, "--json").stdout.splitlines()]


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("www.example.co.uk", "example.co.uk"),
        ("ann.github.io", "ann.github.io"),
        ("127.0.0.2", "127.0.0.2"),
        ("[::1]", "[::1]"),
        ("wiki.intranet", "wiki.intranet"),
    ],
)
def test_a_site_is_a_registered_domain(host, site):
    assert site_of(host) == site


def test_a_small_broad_site_beats_large_narrow_and_mostly_irrelevant_ones(garden):
    rows = results("--db", garden)
    assert [row["site"] for row in rows[:2]] == ["broad.co.uk", "two.net"]
    assert {row["site"] for row in rows[2:]} == {"narrow.com", "mixed.org"}
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert sum(topic["pages"] for topic in rows[0]["topics"]) == rows[0]["pages"] == 6


def test_tables_name_topics_by_their_words(garden):
    done = run("--db", garden, "--by-topic")
    assert "too few for 50" in done.stderr
    assert "broad.co.uk" in done.stdout and any(word in done.stdout for word in THEMES[3].split())


def test_only_the_top_pages_of_a_topic_make_a_candidate():
    pages = [SitePage("first", True, 1, 0, 0.9)] * TOP_PAGES
    pages += [SitePage("second", True, 1, topic, 0.5) for topic in (0, 1)]
    second = next(site for site in survey(pages, np.eye(2), {}) if site.name == "second")
    assert (second.leads, set(second.topics)) == ({1}, {0, 1})


def test_link_texts_stand_in_for_queries(garden, tmp_path):
    with open_database(garden) as db:
        add_url(db, 900, "http://broad.co.uk/old", target=2)
        links = [
            (7, 1, "Garden tips", 0),
            (8, 1, "garden  TIPS", 0),
            (7, 900, "garden tips", 1),
            (7, 3, "Home", 2),
        ]
        db.conn.executemany("insert into links values (?, ?, ?, ?)", links)
    assert read_subject(garden, "garden", 8, None).sites[0].suggestions == {"garden tips": 2}
    (tmp_path / "q.tsv").write_text("Query\tURL\nmoss\tbroad.co.uk/9\nmoss\thttps://broad.co.uk/9#top\n")
    queries = read_queries(tmp_path / "q.tsv", ["garden"])["garden"]
    assert read_subject(garden, "garden", 8, queries).sites[0].suggestions == {"moss": 1}


def test_the_papers_features_in_cumulative_bins():
    site = Site("a.co.jp", Counter({0: 6, 1: 2}), is_secure=True, suggestions=Counter(x=5, y=1))
    assert counts(site) == (6, 2, 4, 0.5, 6, 4)
    small = Site("b.org", Counter({0: 1}))
    large_row, small_row = Bins([site, small]).features([site, small]).tolist()
    assert large_row == [0, 0, 1, 0, 1, 1, *[0, 1] * 6]
    assert small_row == [0, 1, 0, 0, 0, 0, *[1, 1] * 6]


def test_precision_and_recall_by_confidence():
    points = {p.confidence: p[2:] for p in curve(None, [True, False, True, False], [0.85, 0.6, 0.3, 0.05])}
    assert (points[0.9], points[0.8], points[0.5], points[0]) == (
        (0, None, 0),
        (1, 1, 0.5),
        (2, 0.5, 0.5),
        (4, 0.5, 1),
    )


def test_a_subject_is_judged_by_the_others_alone():
    """The subjects disagree on every site, so an honest validation gets everything wrong."""
    examples = [
        Labelled(subject, Site(f"{n}.com", Counter({0: 1 + n % 2 * 9})), n % 2 == wanted)
        for wanted, subject in enumerate("ab")
        for n in range(6)
    ]
    assert [point.precision for point in validate(examples) if point.confidence == 0.5] == [0, 0, 0]


def test_labels_of_one_subject_rank_another(tmp_path):
    def spread(name):
        deep = {f"deep-{name}{n}.com": [n % 5, (n + 1) % 5] * 4 for n in range(4)}
        return deep | {f"thin-{name}{n}.com": range(5) for n in range(4)}

    options = [
        word for name in "ab" for word in ("--db", make_directory(tmp_path / f"{name}.db", spread(name)))
    ]
    labels = tmp_path / "labels.csv"
    labels.write_text("site,useful\n" + "".join(f"{host},{'deep' in host}\n" for host in spread("a")))

    def best(*more):
        return {row["site"][:4] for row in [r for r in results(*options, *more) if r["subject"] == "b"][:4]}

    assert best() == {"thin"}
    assert best("--labels", labels) == {"deep"}


def test_too_few_labels_are_an_error(garden, tmp_path):
    (tmp_path / "labels.csv").write_text("site,useful\nbroad.co.uk,yes\n")
    with pytest.raises(InputError, match="not 1 and 0"):
        run("--db", garden, "--labels", tmp_path / "labels.csv")


def test_labels_as_people_write_them(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("Site;Useful?;Subject\r\nhttps://WWW.A.com/x; Yes ;\r\nb.org;E;ponds.db\r\nc.org;;\r\n")
    expected = {("ponds", "a.com"): True, ("lawns", "a.com"): True, ("ponds", "b.org"): False}
    assert read_labels(path, ["ponds", "lawns"]) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.com,yes", "no header line"),
        ("site,useful\na.com,maybe", "line 2: 'maybe' is no label"),
        ("site,useful\na.com,yes\nwww.a.com,no", "line 3: a.com is labelled both"),
    ],
)
def test_bad_labels_name_their_line(tmp_path, text, message):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_labels(tmp_path / "labels.csv", ["ponds"])


def test_an_empty_directory_is_an_error(tmp_path):
    with pytest.raises(InputError, match="lists 0 pages"):
        run("--db", make_directory(tmp_path / "empty.db", {}))
