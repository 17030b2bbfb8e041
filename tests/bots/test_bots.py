import gzip
import json
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from classifier.errors import InputError
from classifier.reports.bots.behaviour import Behaviour
from classifier.reports.bots.fuzzy import FuzzyRules, Rule, Term
from crawler.cli.commands.bots import bots
from crawler.reports.bots.logs import MAX_LINE_LENGTH, read_logs

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def line(ip="192.0.2.1", second=0, path="/", agent=FIREFOX, referrer="-", status=200, method="GET"):
    time = datetime(2025, 3, 1, tzinfo=UTC) + timedelta(seconds=second)
    request = f'"{method} {path} HTTP/1.1" {status} 100'
    return f'{ip} - - [{time:%d/%b/%Y:%H:%M:%S %z}] {request} "{referrer}" "{agent}"'


def reading(ip, rng):
    page = f"/posts/{rng.randrange(30)}"
    files = rng.sample(["/style.css", "/app.js", "/logo.png", "/photo.jpg"], rng.randint(2, 4))
    embedded = [line(ip, 1, file, referrer=f"https://example.org{page}") for file in files]
    return [line(ip, 0, page, referrer="https://search.example/"), *embedded]


def crawling(ip, rng, agent=GOOGLEBOT):
    return [line(ip, 20 * n, f"/posts/{rng.randrange(30)}", agent) for n in range(rng.randint(3, 9))]


def traffic(people=40, robots=20):
    rng = random.Random(0)
    visits = [reading(f"192.0.2.{n}", rng) for n in range(people)]
    visits += [crawling(f"198.51.100.{n}", rng) for n in range(robots)]
    return [request for visit in visits for request in visit]


@pytest.fixture
def log(tmp_path):
    def write(lines, name="access.log"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


def run(*args):
    return CliRunner().invoke(bots, list(map(str, args)), catch_exceptions=False)


def results(*args):
    return [json.loads(row) for row in run(*args, "--json").stdout.splitlines()]


def test_visits_end_after_thirty_minutes_whatever_the_order_of_lines(log):
    lines = [line(second=3601), line(second=0), line(second=1800), line(agent=GOOGLEBOT, second=5)]
    assert [(row["user_agent"], row["start"][11:], row["requests"]) for row in results(log(lines))] == [
        (FIREFOX, "00:00:00+00:00", 2),
        (GOOGLEBOT, "00:00:05+00:00", 1),
        (FIREFOX, "01:00:01+00:00", 1),
    ]


def test_a_visit_outlasts_a_change_of_zone(log):
    later = line(second=3660).replace("+0000", "+0100")
    assert [row["requests"] for row in results(log([line(), later]))] == [2]


@pytest.mark.parametrize(
    ("text", "client"),
    [
        (line("2001:db8::1"), ("2001:db8::1", FIREFOX)),
        ("example.org:443 " + line(), ("192.0.2.1", FIREFOX)),
        (line("192.0.2.1, 10.0.0.1"), ("192.0.2.1", FIREFOX)),
        (line() + ' "10.0.0.1" 0.004', ("192.0.2.1", FIREFOX)),
        (line(agent=r"say \"hi\""), ("192.0.2.1", r"say \"hi\"")),
        ('::1 - ann [01/Mar/2025:00:00:00 -0330] "-" 408 -', ("::1", None)),
        ("\ufeff" + line() + "\r", ("192.0.2.1", FIREFOX)),
    ],
)
def test_forms_of_a_line(log, text, client):
    assert read_logs([log([text])]).clients == [client]


def test_rotated_logs_are_read_as_one(log, tmp_path):
    older = tmp_path / "access.log.1"
    older.write_bytes(gzip.compress(line().encode()))
    assert [row["requests"] for row in results(log([line(second=60)]), older)] == [2]


def test_unreadable_lines_are_counted(log):
    bad = ["junk", line().replace("01/Mar", "31/Feb"), line()[:-20], "x" * 3 * MAX_LINE_LENGTH]
    assert "skipped 4 unreadable lines, from line 3" in run(log([line(), "", *bad, line()])).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no readable line"), (b"a,b\n", "no readable line"), (gzip.compress(b"x" * 99)[:-9], "gzip")],
    ids=["empty", "csv", "cut"],
)
def test_a_file_that_is_no_log_is_an_error(tmp_path, content, message):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_logs([tmp_path / "log"])


def test_published_features(log):
    lines = [
        line(second=0, path="/a/one.html") + ' "id=1"',
        line(second=10, path="/a/two.html", status=404, referrer="https://example.org/a/one.html"),
        line(second=20, path="/a/site.css?v=2"),
        line(second=30, path="/b/c/paper.pdf", method="HEAD"),
        line(second=100, path="/photo.png"),
    ]
    read = read_logs([log(lines)])
    features = {name: values.item() for name, values in Behaviour(read, read.requests).features().items()}
    expected = {
        "seconds": 100,
        "peak pages a minute": 2,
        "% HEAD": 20,
        "% without referrer": 80,
        "% CSS": 20,
        "bytes": 500,
        "% in the same folder": 50,
        "% not found": 20,
        "path depth": 2,
        "% PDF or PostScript": 20,
        "pages per image": 1,
        "% other files": 0,
        "% with cookies": 20,
        "% referred by a page it got": 20,
    }
    assert {name: features[name] for name in expected} == expected


def test_announced_bots_need_no_model(log):
    lines = [
        line("::1", agent=GOOGLEBOT),
        line("::2", 1, agent="-"),
        line("::3", 2, "/robots.txt"),
        line("::4", 3),
    ]
    rows = results(log([*lines, line("::3", 9000)]))
    assert [row["robot"] for row in rows] == [True, True, True, False, True]
    assert rows[-1]["rule"] == "it asked for robots.txt"
    assert "Only announced bots" in run(log(lines)).stderr


@pytest.mark.parametrize("method", ["boosting", "fuzzy", "tree"])
def test_disguised_bot_is_found_by_its_behaviour(log, method):
    rng = random.Random(1)
    new = log([*crawling("::b07", rng, FIREFOX), *reading("::1", rng)], "new.log")
    rows = {row["ip"]: row for row in results(new, "--train", log(traffic()), "--method", method)}
    assert rows["::b07"]["robot"] and not rows["::b07"]["announced"] and not rows["::1"]["robot"]
    assert all(">" in row["rule"] or "<" in row["rule"] for row in rows.values())


def test_a_log_trains_itself_without_learning_its_own_disguises(log):
    rows = results(log([*traffic(), *crawling("::b07", random.Random(1), FIREFOX)]))
    assert [row["ip"] for row in rows if row["robot"] and not row["announced"]] == ["::b07"]


def test_common_log_is_judged_by_a_model_from_a_combined_one(log):
    rng = random.Random(1)
    common = [text.rsplit(' "', 2)[0] for text in [*crawling("::b07", rng), *reading("::1", rng)]]
    rows = results(log(common, "common.log"), "--train", log(traffic()))
    assert {row["ip"]: row["robot"] for row in rows} == {"::b07": True, "::1": False}


def test_robots_txt_and_agents_do_not_leak_into_the_evaluation(log):
    rng = random.Random(0)
    alike = [request for n in range(120) for request in reading(f"192.0.2.{n}", rng)]
    marks = [line(f"192.0.2.{n}", path="/robots.txt") for n in range(60)]
    assert all(row["auc"] < 0.7 for row in results(log([*alike, *marks]), "--evaluate"))


def test_evaluation_compares_the_methods(log):
    rows = results(log(traffic()), "--evaluate")
    assert [row["method"] for row in rows] == ["boosting", "fuzzy", "tree"]
    assert all(row["f1"] > 0.9 and row["auc"] > 0.9 and row["roc"][-1] == [1, 1] for row in rows)


def test_training_needs_both_kinds(log):
    with pytest.raises(InputError, match="not 0 and 40"):
        run(log([line()], "new.log"), "--train", log(traffic(robots=0)))


def test_tables_show_totals_and_rules(log):
    path = log([*traffic(), line("::5", agent="curl/8 \x1b[2J")])
    assert "announced bot       21" in run(path, "--method", "fuzzy").stdout
    every = run(path, "--method", "fuzzy", "--all").stdout
    assert len(every.splitlines()) == 62 and "\x1b" not in every
    assert [round(row["score"]) for row in results(path, "--rules")] == [1, 0]


def test_inference_moves_smoothly_across_a_break_point():
    rules = FuzzyRules(
        [Rule((Term(0, above, 10, 0.5),), 0.9 if above else 0.1, 0.5) for above in (False, True)]
    )
    scores = rules.scores(np.array([[0], [8], [10], [12], [99]], np.float32))
    assert scores[[0, 2, 4]] == pytest.approx([0.1, 0.5, 0.9], abs=1e-3)
    assert (np.diff(scores) > 0).all()
