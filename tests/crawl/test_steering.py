"""What moves a link's score. Each test has two links that differ in that one thing."""

from dataclasses import replace

import pytest

from classifier.page import Example, Link, Page, Place
from classifier.relevance import MIN_SCORE
from classifier.relevance.focus import Focus
from classifier.relevance.labels import Labels
from classifier.relevance.links import LinkModel
from classifier.relevance.topic import Topic
from classifier.tree import CategoryTree
from crawler.frontier import Frontier
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.scope import Scope
from crawler.items import PRUNED, WAITING, Filing, Visit
from crawler.store.database import memory_database
from crawler.store.visits import add_page
from tests.corpus import text


def focus_on(topic):
    tree = CategoryTree()
    examples = [Example(Page.from_text(text(topic, n)), (tree.add("Wanted"),)) for n in range(3)]
    crawled = [
        Page.from_text(text(it, n), f"http://{it}.test/{n}") for it in ("money", "cooking") for n in range(8)
    ]
    labels = Labels(tree, examples)
    return Focus.fit(Topic.fit(labels, crawled), labels, [], dict(enumerate(crawled, start=1000)))


class Bench:
    def __init__(self, focused=True, min_score=0.0, link_model=None):
        self.db, self.found = memory_database(), {}
        self.db["categories"].insert_all({"id": n, "name": n, "path": n, "origin": "given"} for n in (1, 2))
        self.frontier = Frontier(
            self.db, Scope(), delay=0, min_score=min_score, link_model=link_model or LinkModel.fitted()
        )
        if focused:
            self.frontier.refocus(focus_on("birds"))

    def fetch(self, url, relevance, links=(), category=None, topic="birds", is_hub=False):
        """As the components would, for a page with links that are given as URLs or as Link."""
        candidate = self.found.get(url) or self.frontier.add_seed(url)
        candidate = self.frontier.lease_foreign(candidate.key, url)
        page = replace(
            Page.from_text(text(topic, url), url),
            links=tuple(
                Link(it, place=Place.LIST if is_hub else Place.PROSE) if isinstance(it, str) else it
                for it in links
            ),
        )
        visit = Visit(candidate, url, page=page, is_hub=is_hub, filing=Filing(category, 1, relevance))
        self.found |= {it.url: it for it in self.frontier.follow(visit, relevance)}
        add_page(self.db, visit)
        self.frontier.settle(visit)
        self.frontier.flush()
        return candidate.id

    def __getitem__(self, url):
        return self.frontier.get(self.found[url].id)

    def next(self):
        while isinstance(task := self.frontier.next(), RobotsRequest):
            self.frontier.answered_robots(
                task, Visit(self.found[next(iter(self.found))], "", status=404), b""
            )
        return task and task.url


def test_links_of_a_hub_rise_once_they_hit():
    bench = Bench()
    for hub, relevance in [("good", 1), ("poor", 0)]:
        bench.fetch(f"http://a.test/{hub}", 0, [f"http://{hub}.test/{n}" for n in range(5)], is_hub=True)
        for n in range(3):
            bench.fetch(f"http://{hub}.test/{n}", relevance)
    assert bench["http://good.test/4"].score > 2 * bench["http://poor.test/4"].score


def test_a_hub_that_pays_is_paged_through():
    bench = Bench()
    for hub, relevance in [("good", 1), ("poor", 0)]:
        links = [*(f"http://a.test/{hub}{n}.html" for n in range(6)), f"http://a.test/{hub}/page/2"]
        bench.fetch(f"http://a.test/{hub}", 0, links, is_hub=True)
        for url in links[:5]:
            bench.fetch(url, relevance)
    assert bench["http://a.test/good/page/2"].score > 2 * bench["http://a.test/poor/page/2"].score


def test_a_kind_of_hub_that_only_repeats_what_is_known_sinks():
    bench = Bench()
    known = [f"http://a.test/{n}.html" for n in range(10)]
    bench.fetch("http://a.test/first", 1, known)
    for n in range(4):
        bench.fetch(f"http://a.test/author/{n}", 0, known, is_hub=True)
        bench.fetch(
            f"http://a.test/tag/{n}", 0, [f"http://a.test/{n}-{m}.html" for m in range(10)], is_hub=True
        )
    unnamed = [Link(f"http://a.test/{kind}/9") for kind in ("author", "tag")]
    bench.fetch("http://a.test/last", 1, unnamed)
    assert bench["http://a.test/tag/9"].score > 1.3 * bench["http://a.test/author/9"].score


def test_links_next_to_a_hit_in_a_sidebar_rise():
    bench = Bench()
    urls = [f"http://a.test/{n}" for n in range(20)]
    bench.fetch("http://a.test/first", 1, [Link(url, place=Place.NAVIGATION) for url in urls])
    bench.fetch(urls[3], 1)
    bench.fetch(urls[15], 0)
    by_a_hit, alone, by_a_miss = (bench.frontier.scorer.present_score(bench[urls[n]]) for n in (4, 9, 16))
    assert by_a_hit > alone > by_a_miss


def test_a_link_to_a_file_is_worth_little():
    bench = Bench()
    bench.fetch("http://b.test/", 1, ["http://a.test/1.jpg", "http://a.test/1.htm"])
    assert bench["http://a.test/1.htm"].score > 10 * bench["http://a.test/1.jpg"].score


def test_a_host_that_does_not_pay_is_left_for_a_new_one_and_that_for_one_that_does():
    bench = Bench()
    for n in range(20):
        bench.fetch(f"http://good.test/{n}", 1)
        bench.fetch(f"http://poor.test/{n}", 0)
    bench.fetch("http://b.test/1", 1, urls := [f"http://{it}.test/99" for it in ("poor", "new", "good")])
    poor, new, good = (bench[url].score for url in urls)
    assert poor < new < good


def test_links_into_a_folder_that_has_paid_score_higher():
    bench = Bench()
    for n in range(8):
        bench.fetch(f"http://a.test/x/{n}", 1)
        bench.fetch(f"http://a.test/y/{n}", 0)
    bench.fetch("http://b.test/", 1, ["http://a.test/x/9", "http://a.test/y/9"])
    assert bench["http://a.test/x/9"].score > 2 * bench["http://a.test/y/9"].score


def test_a_link_whose_folder_has_since_failed_is_passed_over_at_its_release():
    bench = Bench()
    bench.fetch("http://b.test/", 1, ["http://a.test/y/9"])
    bench.fetch("http://c.test/", 0.8, ["http://a.test/x/9"])
    for n in range(8):
        bench.fetch(f"http://a.test/y/{n}", 0)
        bench.fetch(f"http://a.test/z/{n}", 1)
    assert bench.next() == "http://a.test/x/9"


def test_links_from_a_crowded_category_yield_to_the_others():
    bench = Bench()
    for n in range(40):
        bench.fetch(f"http://b.test/{n}", 1, category=1)
    bench.fetch("http://b.test/many", 1, ["http://a.test/1"], category=1)
    bench.fetch("http://b.test/few", 0.98, ["http://a.test/2"], category=2)
    assert bench["http://a.test/1"].score > bench["http://a.test/2"].score
    assert bench.next() == "http://a.test/2"


def test_the_trail_of_a_hit_keeps_links_alive_for_a_few_steps():
    bench = Bench(min_score=MIN_SCORE, link_model=LinkModel.of({"base": -12}, {"base": -12}))
    for n in range(10):
        bench.fetch(f"http://a.test/{n}", float(n == 0), [f"http://a.test/{n + 1}"])
        assert bench[f"http://a.test/{n + 1}"].state == (WAITING if n < 5 else PRUNED)


def test_links_wait_for_the_first_model_and_are_then_scored():
    bench = Bench(focused=False)
    bench.fetch(
        "http://b.test/", 0, [Link("http://a.test/1", "loan tax"), Link("http://a.test/2", "owl nest")]
    )
    assert bench.next() is None
    bench.frontier.refocus(focus_on("birds"))
    assert bench.next() == "http://a.test/2"


def test_a_new_focus_scores_waiting_links_again():
    bench = Bench()
    bench.fetch(
        "http://b.test/", 1, [Link("http://a.test/1", "train rail"), Link("http://a.test/2", "owl nest")]
    )
    assert bench["http://a.test/1"].score < bench["http://a.test/2"].score
    bench.frontier.refocus(focus_on("trains"))
    assert bench["http://a.test/1"].score > bench["http://a.test/2"].score


@pytest.mark.parametrize(("before", "after"), [(0, 1), (1, 0)])
def test_a_new_opinion_of_a_page_passes_to_its_links(before, after):
    bench = Bench()
    id = bench.fetch("http://b.test/1", before, ["http://a.test/1"])
    bench.fetch("http://b.test/2", before, ["http://a.test/2"])
    bench.frontier.refocus(replace(focus_on("birds"), sampled={id: after}))
    assert (bench["http://a.test/1"].score - bench["http://a.test/2"].score) * (after - before) > 1e-3


def test_the_links_of_a_start_page_are_trusted_though_it_is_off_topic():
    bench = Bench(focused=False)
    bench.fetch("http://b.test/start", 0, ["http://a.test/1"], topic="money")
    bench.frontier.refocus(focus_on("birds"))
    bench.fetch("http://b.test/later", 0, ["http://a.test/2"], topic="money")
    assert bench["http://a.test/1"].score > 2 * bench["http://a.test/2"].score


def test_dead_links_count_against_their_folder():
    bench = Bench()
    for n in range(8):
        bench.fetch(f"http://a.test/x/{n}", 1)
        dead = bench.frontier.add_seed(f"http://a.test/y/{n}")
        bench.frontier.settle(
            Visit(bench.frontier.lease_foreign(dead.key, dead.url), dead.url, reason="HTTP 404")
        )
    bench.fetch("http://b.test/", 1, ["http://a.test/z/9", "http://a.test/y/9"])
    assert bench["http://a.test/z/9"].score > 2 * bench["http://a.test/y/9"].score
