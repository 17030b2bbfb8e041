"""The frontier and its URLs, without a network."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.page import Link, Page
from crawler.frontier import Frontier
from crawler.frontier.handover import Share
from crawler.frontier.hosts import Hosts
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.scope import Scope
from crawler.items import Candidate, Trouble, Visit
from crawler.store.database import memory_database
from crawler.urls import clean_url, host_of, typed_url, url_key

seeded = settings(derandomize=True, deadline=None, max_examples=100)
WORDS = st.text("abé~-", min_size=1, max_size=4)


@seeded
@given(st.lists(WORDS, max_size=3), st.dictionaries(WORDS, WORDS, max_size=3))
def test_spellings_share_a_key_and_different_addresses_do_not(steps, parameters):
    path, pairs = "/".join(steps), [f"{name}={value}" for name, value in parameters.items()]
    plain = typed_url(f"http://a.test/{path}?{'&'.join(pairs)}")
    odd = f"HTTP://A.TEST.:80/x/../{path.replace('a', '%61')}?{'&'.join(['utm_id=1', *pairs[::-1]])}#top"
    assert url_key(typed_url(odd)) == url_key(plain)
    assert clean_url(plain) == plain == typed_url(plain)
    assert url_key(typed_url(f"http://a.test/{path}%2F?{'&'.join(pairs)}")) != url_key(plain)


class Bench:
    def __init__(self, delay=0.0, db=None, address=None, **options):
        self.address = address
        self.now, self.db = 0.0, db or memory_database()
        self.frontier = Frontier(self.db, Scope(), delay=delay, clock=lambda: self.now, **options)
        self.asked = Counter()
        self.source = Candidate(0, 0, "http://source.test/", "source.test")

    def offer(self, scores):
        for url, score in scores.items():
            self.frontier.add_links(self.source, [Link(url)], score)
        self.frontier.flush()

    def take(self):
        while isinstance(task := self.frontier.next(), RobotsRequest):
            self.asked[host_of(task.url)] += 1
            self.frontier.answered_robots(
                task, Visit(self.source, task.url, status=404, address=self.address), b""
            )
        return task

    def answer(self, candidate, **outcome):
        visit = Visit(candidate, candidate.url, **(outcome or {"page": Page.from_text("owl")}))
        self.frontier.answered(visit)
        self.frontier.settle(visit)
        self.frontier.flush()


def test_best_link_goes_first_and_a_pruned_one_can_rise():
    bench = Bench(min_score=0.1)
    bench.offer({"http://a.test/fair": 0.4, "http://b.test/good": 0.6, "http://a.test/weak": 0.01})
    assert [bench.take().url, bench.take().url, bench.take()] == [
        "http://b.test/good",
        "http://a.test/fair",
        None,
    ]
    bench.offer({"http://a.test/weak": 0.9})
    assert bench.take().url == "http://a.test/weak"


def test_a_poor_link_waits_for_a_far_better_one_whose_host_is_resting():
    bench = Bench(delay=1, min_score=0.001)
    bench.offer({"http://a.test/1": 0.9, "http://a.test/2": 0.9, "http://b.test/poor": 0.01})
    assert bench.take() is None
    bench.now = 1
    bench.answer(bench.take())
    bench.now = 1.5
    assert bench.take() is None and not bench.asked["b.test"]
    bench.now = 2
    assert bench.take().url == "http://a.test/2"


def test_a_young_crawl_sends_few_requests_at_once_unless_they_are_slow():
    bench = Bench()
    bench.offer({f"http://{n}.test/": 0.5 for n in range(20)})
    assert len(list(iter(bench.take, None))) == 4
    bench.now = 1
    assert len(list(iter(bench.take, None))) == 4


def test_a_host_in_trouble_rests_longer_each_time_and_is_then_left_to_the_next_run():
    bench, rests = Bench(), []
    bench.offer({f"http://a.test/{n}": 0.5 for n in range(20)})
    while candidate := bench.take():
        bench.answer(candidate, reason="busy", trouble=Trouble.HOST)
        rests.append(bench.frontier.wait())
        bench.now += rests[-1] or 0
    assert rests == [1, 2, 4, 8, 16, 32, None]


def turns(scores, paying=()):
    """The hosts of 100 requests, when each has endless links of one score."""
    hosts, order = Hosts(delay=0), []
    for name, score in scores.items():
        hosts[name].is_paying = name in paying
        hosts.offer(name, score)
    for _ in range(100):
        hosts.begin(host := hosts.best_ready(0), 0)
        hosts.end(host, Visit(None, ""), 0, 0)
        order.append(host.name)
    return Counter(order)


def test_a_host_that_has_had_many_requests_yields_to_a_nearly_as_good_one():
    assert 10 < turns({"a": 0.6, "b": 0.52})["b"] < 50


def test_a_host_that_pays_gets_its_turns_beside_a_far_better_one():
    assert turns({"a": 0.95, "b": 0.25})["b"] == 0
    assert turns({"a": 0.95, "b": 0.25}, paying="b")["b"] > 15


URLS = st.builds("http://{}.test/{}".format, st.sampled_from("abc"), st.integers(0, 9))
OUTCOMES = st.one_of(
    st.just({}),
    st.just({"reason": "HTTP 404"}),
    st.builds(dict, reason=st.just("busy"), trouble=st.sampled_from([Trouble.PAGE, Trouble.HOST])),
    st.builds(dict, redirect=URLS),
)
STEPS = st.one_of(st.dictionaries(URLS, st.floats(0, 1), max_size=6), st.tuples(OUTCOMES), st.just("crash"))


@seeded
@given(st.lists(STEPS, max_size=40))
def test_whatever_happens_the_delay_holds_and_every_url_is_accounted_for(steps):
    bench, asked, pages = Bench(delay=1), {}, Counter()

    def request(outcome):
        while not (candidate := bench.take()) and (seconds := bench.frontier.wait()) is not None:
            bench.now += seconds + 1e-9
        if candidate:
            assert bench.now >= asked.get(candidate.host, -math.inf) + 1
            asked[candidate.host] = bench.now
            pages[candidate.url] += not outcome
            bench.answer(candidate, **outcome)
        return candidate

    for step in [*steps, "crash"]:
        if step == "crash":
            bench.take()
            bench, asked = Bench(delay=1, db=bench.db), {}
        elif isinstance(step, dict):
            bench.offer(step)
        else:
            request(*step)
    while request({}):
        pass
    rows = bench.db.execute("select url, state, ifnull(reason, '') from frontier").fetchall()
    assert all(pages[url] == (not reason) and state != "waiting" for url, state, reason in rows)
    tally = bench.db.execute("select state, reason, count from tally where count")
    assert {row[:2]: row[2] for row in tally} == Counter(row[1:] for row in rows)


@pytest.mark.parametrize("trouble", [Trouble.PAGE, Trouble.HOST, Trouble.BUSY])
def test_an_outage_of_forty_seconds_costs_few_requests_and_no_link(trouble):
    bench, outcomes = Bench(min_score=0.005), Counter()
    bench.offer({f"http://a.test/{n}": 0.01 for n in range(300)})
    while (seconds := bench.frontier.wait()) is not None:
        bench.now += seconds
        for candidate in list(iter(bench.take, None)):
            outcomes[bench.now < 40] += 1
            bench.answer(candidate, **{"reason": "down", "trouble": trouble} if bench.now < 40 else {})
    assert outcomes[True] <= 12 and outcomes[False] == 300


@pytest.mark.parametrize("name", ["{}.farm.test", "farm{}.test"], ids=["one domain", "one address"])
def test_many_hosts_of_one_server_share_its_patience(name):
    bench = Bench(delay=1, address="192.0.2.1")
    bench.offer({f"http://{name.format(n)}/": 0.5 for n in range(200)})
    bench.offer({f"http://{name.format(n)}/2": 0.5 for n in range(200)})

    def requests(until, **outcome):
        count = 0
        while bench.now < until:
            for candidate in list(iter(bench.take, None)):
                bench.answer(candidate, **outcome)
                count += 1
            bench.now += 0.05
        return count

    assert 4 <= requests(60) <= 60 * 4
    assert requests(62, reason="HTTP 429", trouble=Trouble.BUSY, retry_after=100) == 1
    assert requests(159) == 0 and requests(170) > 20


@pytest.mark.parametrize(("name", "each"), [("blog{}.test", 1), ("{}.farm.test", 4)])
def test_four_workers_divide_the_pace_of_an_address_but_not_of_a_domain(name, each):
    bench = Bench(delay=1, address="192.0.2.1", share=Share(4, lambda host: True, [].append, [].append))
    bench.offer({f"http://{name.format(n)}/{page}": 0.5 for n in range(20) for page in range(30)})
    times = []
    while bench.now < 60:
        for candidate in list(iter(bench.take, None)):
            bench.answer(candidate)
            times.append(bench.now)
        bench.now += 0.05
    assert sum(time > 40 for time in times) / 20 == pytest.approx(each, rel=0.2)


def test_a_farm_gets_the_share_of_one_host_and_blogs_on_one_platform_all_have_turns():
    shares = turns({"a.test": 0.5, "b.test": 0.5} | {f"{n}.farm.test": 0.5 for n in range(2000)})
    assert shares["a.test"] > 25 and shares["b.test"] > 25 and len(shares) > 8


def test_at_most_eight_requests_go_to_one_domain_at_once():
    bench = Bench()
    for n in range(200):
        bench.frontier.add_seed(f"http://{n}.farm.test/")
    bench.frontier.flush()
    assert len(list(iter(bench.frontier.next, None))) == 8
