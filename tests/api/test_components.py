"""Each of our Scrapy components does its own work, and a user's work beside them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scrapy.exceptions import DropItem, IgnoreRequest

from classifier.errors import InputError
from crawler import Directory
from crawler.pipelines.classify import ClassifyPipeline
from tests.corpus import page
from tests.loopback import Reply

PROJECT = Path(__file__).parents[2]
SECTIONS, CLASSIFY = (
    "crawler.pipelines.sections.SectionsPipeline",
    "crawler.pipelines.classify.ClassifyPipeline",
)


def pipelines(*steps, priority=500):
    """Settings for a pipeline that calls each of these with every item that has a page."""

    class Pipeline:
        def process_item(self, item):
            for step in steps if item.page else ():
                step(item)
            return item

    Pipeline.__qualname__ += str(priority)  # Scrapy tells components apart by name
    return {"ITEM_PIPELINES": {Pipeline: priority}}


def scrapy(*arguments, **options):
    command = [sys.executable, "-m", "scrapy", *map(str, arguments)]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=100, **options)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def test_without_the_classify_pipeline_only_the_seeds_are_listed(run):
    crawled = run(settings={"ITEM_PIPELINES": {CLASSIFY: None}})
    assert (len(crawled.pages), len(crawled.listed)) == (55, 4)


def test_the_classify_pipelines_answer_is_stored(run):
    class NoLastPass(ClassifyPipeline):
        async def close_spider(self):
            pass

    answers = {}
    settings = pipelines(lambda item: answers.update({item["url"]: (item["category"], item["confidence"])}))
    settings["ITEM_PIPELINES"] |= {CLASSIFY: None, NoLastPass: 200}
    stored = run(settings=settings).query(
        "select url, category, confidence from directory where relevance < 1"
    )
    assert len(stored) > 25 and all(answers[url] == (*answer,) for url, *answer in stored)


def test_it_classifies_the_features_that_the_sections_pipeline_gives(run, tmp_path):
    first, answers = [], set()

    def swap(item):
        if item.features:
            first.append(item.features)
            item.features = first[0]

    settings = pipelines(swap, priority=150)
    settings["ITEM_PIPELINES"] |= pipelines(lambda item: answers.add(item["category"]))["ITEM_PIPELINES"]
    run(settings=settings)
    assert len(first) > 25 and len(answers & {"Hobbies/Birds", "Hobbies/Trains"}) == 1
    with pytest.raises(InputError, match="needs SectionsPipeline"):
        run(db=tmp_path / "other.db", settings={"ITEM_PIPELINES": {SECTIONS: None}})


def test_the_relevance_middleware_finds_the_links_and_prunes_them(run, tmp_path):
    stats = run(min_score=0.05).result.stats
    assert 0 < stats["relevance/links_pruned"] < stats["relevance/links_scored"]
    without = {"DOWNLOADER_MIDDLEWARES": {"crawler.middlewares.relevance.RelevanceMiddleware": None}}
    assert run(db=tmp_path / "other.db", settings=without).result.requests == 4


def test_stored_pages_reach_later_pipelines_and_the_stats(site, run):
    site.redirect("/birds/3", "/birds/4")
    seen = []
    crawled = run(settings=pipelines(lambda item: seen.append(item["url"]), priority=950))
    stats = crawled.result.stats
    assert sorted(seen) == sorted(map(site.url, crawled.pages))
    assert (stats["item_scraped_count"], stats["item_dropped_count"]) == (54, 1)
    assert stats["store/listed"] + stats["store/not listed"] == 54


def test_what_a_users_pipeline_drops_retitles_or_files_stays_so(site, run):
    def edit(item):
        if item["url"].endswith("/birds/3"):
            raise DropItem("too short")
        if item["url"].endswith("/money/3"):
            item.update(title="Season tickets", category="Trains")

    crawled = run(settings=pipelines(edit))
    directory = Directory(crawled.db)
    directory.reclassify()
    assert directory.explain(site.url("/birds/3")).reason == "Not listed: too short."
    told = directory.explain(site.url("/money/3"))
    assert (told.title, told.category, "pipeline" in told.reason) == (
        "Season tickets",
        "Hobbies/Trains",
        True,
    )
    assert run().result.requests == 0


def test_an_error_in_a_users_pipeline_ends_the_crawl_and_loses_no_page(run):
    with pytest.raises(ZeroDivisionError):
        run(settings=pipelines(lambda item: 1 / (not item["url"].endswith("/birds/9"))))
    assert len(run().listed) == 40


def test_a_users_middleware_may_ignore_and_repeat_requests_but_not_leave_the_hosts(sites, site, run):
    other = sites()
    site.add("/birds/5", lambda request: page("birds", 5) if request.headers["Key"] else Reply(status=401))

    class Middleware:
        def process_request(self, request):
            if request.url.endswith("/birds/3"):
                raise IgnoreRequest("on my list")
            return request.replace(url=other.url("/")) if request.url.endswith("/birds/4") else None

        def process_response(self, request, response):
            return request.replace(headers={"Key": "1"}) if response.status == 401 else response

    crawled = run(settings={"DOWNLOADER_MIDDLEWARES": {Middleware: 550}})
    assert crawled.reasons == {"/birds/3": "on my list", "/birds/4": "outside hosts"}
    assert "/birds/5" in crawled.listed and not other.requested


def test_the_pipeline_in_the_manual(site, seeds, seed_file, tmp_path):
    manual = (PROJECT / "docs/extending.md").read_text()
    (tmp_path / "words.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    site.add("/birds/3", page("birds", 3).replace("<title>", "<title>Sponsored: "))
    options = {"seeds": seed_file(seeds.items()), "db": tmp_path / "x.db", "hosts": "127.0.0.1", "delay": 0}
    scrapy(
        *("crawl", "directory", *(f"-a{name}={value}" for name, value in options.items())),
        *("-s", re.search(r"-s '(.*?)'", manual)[1], "-O", tmp_path / "out.jsonl"),
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert {row["url"] for row in rows} == {entry.url for entry in Directory(options["db"]).entries()}
    assert len(rows) == 39 and all(row["words"] > 20 and row["category"] for row in rows)


def test_scrapy_fetch_and_shell_work_in_the_project(site):
    site.add("/", "<title>Owls</title>")
    site.redirect("/old", "/")
    assert scrapy("fetch", site.url("/old")).strip() == "<title>Owls</title>"
    assert scrapy("shell", site.url("/"), "-c", "response.css('title::text').get()").strip() == "Owls"
