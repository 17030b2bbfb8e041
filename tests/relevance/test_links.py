import numpy as np
import pytest

from classifier.extract import read_html
from classifier.extract.hubs import hub_links
from classifier.page import Link, Place
from classifier.relevance.evidence import CALLED, NAME, Source, combined, gather, name_of
from classifier.relevance.links import Features, LinkModel, Outlook, features
from classifier.relevance.profile import TopicProfile
from classifier.relevance.topic import Topic
from tests.relevance.test_topic import any_table, labels, pages  # noqa: F401


@pytest.fixture
def score(any_table):  # noqa: F811
    said, crawled = labels({"birds": "Birds"}, 3), pages({"birds": 10, "money": 10})
    space, examples = Topic.fit(said, crawled, any_table).space, [it.page for it in said.examples]
    profile = TopicProfile.of(space, examples, [said.name(1)], crawled, [1] * 10 + [0] * 10)

    def score(url="http://a.test/1", anchor="more", context="", place=Place.PROSE, times=1, **given):
        about = {"relevance": 0.5, "nearness": 0.2, "host_rate": 0.3, "rate": 0.3, "hub": 0, "new": 6} | given
        one = gather(
            [Link(url, anchor, context, place)], Source(about["relevance"], about["nearness"]), profile
        )
        evidence = combined(one, one * (times - 1))
        evidence[:, NAME], evidence[:, CALLED] = profile.names([name_of(url, anchor)])
        outlook = Outlook(*np.float32([[20, 0.3, *map(about.get, ["host_rate", "rate", "hub", "new"])]]).T)
        return LinkModel.fitted().scores(features(evidence, outlook), outlook.hub_chance)[0]

    return score


MENU = {"place": Place.NAVIGATION, "hub": 1}
# Two links that differ in one way, the better one last.
EVIDENCE = {
    "anchor": ({}, {"anchor": "Owl nests"}),
    "address": ({}, {"url": "http://a.test/falcon-feather.html"}),
    "context": ({}, {"context": "a flock of sparrow and finch"}),
    "teaser": ({"place": Place.LIST}, {"place": Place.LIST, "context": "a flock of sparrow and finch"}),
    "nearness": ({}, {"nearness": 0.4}),
    "kind of URL": ({}, {"rate": 0.6}),
    "list": ({}, {"place": Place.LIST}),
    "more links": ({"relevance": 1}, {"relevance": 1, "times": 5}),
    "fewer off-topic sources": ({"relevance": 0, "times": 9}, {"relevance": 0}),
    "a menu link named like the topic": (MENU | {"anchor": "Money"}, MENU | {"anchor": "Birds"}),
    "a section that only hits link to": (
        MENU | {"relevance": 0, "times": 5},
        MENU | {"relevance": 1, "times": 5},
    ),
    "hubs that bring news": ({"hub": 1, "new": 0}, {"hub": 1, "new": 10}),
    "a host that pays": ({"hub": 1, "host_rate": 0.1, "relevance": 0.1}, {"hub": 1, "relevance": 0.3}),
}


@pytest.mark.parametrize(("worse", "better"), EVIDENCE.values(), ids=EVIDENCE)
def test_each_kind_of_evidence_raises_a_link(score, worse, better):
    assert score(**better) > 1.03 * score(**worse)


def test_the_model_adapts_to_what_tells_on_one_web():
    rows = np.zeros((200, len(Features._fields)), np.float32)
    name, context = map(Features._fields.index, ["name", "context"])
    rows[:, 0], rows[:, [name, context]] = 1, np.random.default_rng(0).random((200, 2))
    before = LinkModel.fitted()
    after = before.adapted(rows, np.float32(rows[:, context] > 0.5))
    assert after.article[context] > before.article[context]
    assert after.article[name] < before.article[name]


def links_of(html, url="http://a.test/birds/"):
    return {it.url.removeprefix("http://a.test"): it for it in hub_links(read_html(html, url).page)}


def test_a_headline_has_the_teaser_under_it():
    item = '<h2><a href="/{0}">The headline of story {0}</a></h2><p>Teaser {0}.</p><a href="/{0}">More</a>'
    links = links_of(item.format(1) + item.format(2))
    assert (links["/1"].anchor, links["/1"].context.split()[:2]) == (
        "The headline of story 1",
        ["Teaser", "1."],
    )
    assert "Teaser 2" not in links["/1"].context


@pytest.mark.parametrize(
    ("here", "markup", "is_next"),
    [
        ("/birds/", '<a href="/birds/page/2/">Older</a>', True),
        ("/birds/", '<a href="/birds/?seite=2">Weiter</a>', True),
        ("/birds/page/2/", '<a href="/birds/page/3/">Older</a>', True),
        ("/birds/", '<a href="/x?after=abc" rel="next">Older</a>', True),
        ("/birds/", '<link href="/x?after=abc" rel="next">', True),
        ("/birds/", '<a href="/birds/owls/">Owls</a>', False),
        ("/section/2", '<a href="/section/7">Money</a>', False),
    ],
)
def test_pagination(here, markup, is_next):
    (link,) = links_of(markup, "http://a.test" + here).values()
    assert link.is_next == is_next
