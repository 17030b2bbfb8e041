import gzip
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from classifier.errors import InputError
from classifier.features.weights import parse_weights
from classifier.methods import DEFAULT_METHOD, METHODS
from crawler.directory.training import train as train_database
from crawler.inputs.examples import read_examples
from crawler.inputs.warc import read_warc
from tests import corpus

PATHS = {"birds": "Nature/Birds", "trees": "Nature/Trees", "trains": "Trains"}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def results(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def train(source, **options):
    defaults = {"method": None, "table": None, "weights": None, "replace": False}
    return train_database(source.parent / "directory.db", source, **defaults | options)


@pytest.fixture
def folder(tmp_path):
    for topic, path in PATHS.items():
        (tmp_path / "examples" / path).mkdir(parents=True)
        for number in range(5):
            (tmp_path / "examples" / path / f"{number}.html").write_text(corpus.page(topic, number))
    return tmp_path / "examples"


def test_train_then_classify_one_file(webgrove, folder, tmp_path):
    assert "3 categories from 15 examples" in webgrove("train", folder).stdout
    (tmp_path / "new.html").write_text(corpus.page("birds", 99))
    done = webgrove("classify", "new.html")
    category, confidence, terms = done.stdout.splitlines()
    assert category.endswith(" Nature/Birds")
    assert confidence.endswith("%")
    assert terms.split()[2].strip(",") in corpus.TOPICS["birds"].split()
    assert "too little text" in done.stderr


def test_every_kind_of_input_gives_its_results_in_order(webgrove, folder, site, tmp_path):
    train(folder)
    site.add("/oak", corpus.page("trees", 99))
    (tmp_path / "pile").mkdir()
    (tmp_path / "pile/a.txt").write_text(corpus.text("trains", 99))
    (tmp_path / "pile/b.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    rows = [{"id": 7, "text": corpus.text("birds", 99)}, {"html": corpus.page("money", 99)}]
    (tmp_path / "pages.jsonl.gz").write_bytes(gzip.compress(lines(rows).encode()))
    with (tmp_path / "crawl.warc.gz").open("wb") as file:
        writer, body = WARCWriter(file), corpus.page("trees", 98).encode()
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
        record = "http://a.example/", "response", io.BytesIO(body), len(body)
        writer.write_record(writer.create_warc_record(*record, http_headers=headers))
    inputs = ["pile", site.url("/oak"), "pages.jsonl.gz", "crawl.warc.gz", "-"]
    found = results(webgrove("classify", *inputs, "--json", "--delay", 0, input=lines(rows[:1])))
    wanted = ["Trains", None, "Nature/Trees", "Nature/Birds", None, "Nature/Trees", "Nature/Birds"]
    assert [result["category"] for result in found] == wanted
    assert "binary" in found[1]["error"]
    assert found[3]["id"] == 7
    assert "error" not in found[4]


def test_archive_that_is_cut_short_says_so(tmp_path):
    head = (
        "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example/\r\nContent-Length: {}\r\n\r\n"
    )
    (tmp_path / "a.warc").write_bytes(f"{head.format(4)}owls\r\n\r\n{head.format(900)}oaks".encode())
    whole, cut = read_warc(tmp_path / "a.warc")
    assert whole.page.title == "owls"
    assert "damaged" in cut.reason


def test_bad_line_keeps_its_place_and_sets_the_status(webgrove, folder):
    train(folder)
    text = '{"text": "bank loan"}\n{"text": \n{"text": ""}\n'
    done = webgrove("classify", "-", "--best", "--json", input=text, status=2)
    assert [result["category"] is None for result in results(done)] == [False, True, False]
    assert "line 2: not JSON" in done.stderr


def test_url_that_fails_is_reported(webgrove, folder, site):
    train(folder)
    assert "HTTP 404" in webgrove("classify", site.url("/gone"), "--delay", 0, status=1).stderr


def test_missing_file_is_not_taken_for_a_host(webgrove):
    assert "page.html does not exist" in webgrove("classify", "page.html", status=2).stderr


def test_training_again_adds_nothing_and_follows_a_moved_file(folder):
    train(folder, method="bayes-fusion")
    (folder / "Trains/0.html").rename(folder / "Nature/moved.html")
    assert train(folder)[:3] == (15, 4, "bayes-fusion")
    with closing(sqlite3.connect(folder.parent / "directory.db")) as db:
        assert db.execute("select count(*) from examples").fetchone() == (15,)
    shutil.rmtree(folder / "Nature/Trees")
    assert train(folder).examples == 15
    assert train(folder, replace=True).examples == 10


def test_crawl_uses_the_trained_model(folder, site, crawl):
    train(folder)
    paths = corpus.add_section(site, "trains", 4)
    assert crawl(site.url(paths[0])).listed == dict.fromkeys(paths, "Trains")


def test_folder_as_people_keep_it(folder):
    (folder / "Trains/0_files").mkdir()
    (folder / "Trains/0_files/frame.html").write_text("<p>An advertisement")
    (folder / "Trains/.DS_Store").write_text("litter")
    (folder / "Trains/loop").symlink_to(folder)
    (folder / "Cafe\u0301s").mkdir()
    (folder / "README.txt").write_text("In no category")
    shutil.copy(folder / "Nature/Birds/0.html", folder / "Trains/copy.html")
    collection = read_examples(folder)
    assert [collection.tree.path(it.id) for it in collection.tree] == ["Cafés", "Nature", *PATHS.values()]
    assert (len(collection.examples), collection.skipped) == (15, 1)
    assert len(collection.examples[0].categories) == 2


def test_json_lines_as_windows_saves_them(tmp_path):
    rows = [{"text": "owl \ud800", "categories": [" Birds / Owls/"]}, {"text": "oak", "categories": "Trees"}]
    (tmp_path / "a.jsonl").write_text(lines(rows) + "\n", encoding="utf-8-sig", newline="\r\n")
    collection = read_examples(tmp_path / "a.jsonl")
    assert [collection.tree.path(*it.categories) for it in collection.examples] == ["Birds/Owls", "Trees"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "owl"}', "`categories` must be a list"),
        (b'{"text": "owl", "categories": [1]}', "`categories` must be a list"),
        (b'{"categories": ["A"]}', "neither `html` nor `text`"),
        (b'{"text": 5, "categories": ["A"]}', "`text` is not a string"),
        (b'{"text": "caf\xe9", "categories": ["A"]}', "not UTF-8"),
        (b"[]", "not an object"),
        (b"url,category", "not JSON"),
    ],
)
def test_bad_example_is_refused_by_line_before_anything_is_written(tmp_path, line, message):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "owl", "categories": ["A"]}\n' + line)
    with pytest.raises(InputError, match=f"a.jsonl, line 2: {message}"):
        train(tmp_path / "a.jsonl")
    assert not (tmp_path / "directory.db").exists()


@pytest.mark.parametrize("weights", ["tittle=2", "title", "title=-1", "title=nan"])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="tit"):
        parse_weights(weights)


def test_evaluate_compares_methods_and_draws_the_confusions(webgrove, folder, tmp_path):
    (folder / "Trains/misfiled.html").write_text(corpus.page("birds", 50))
    methods = ["--method", "linear", "--method", "bayes-fusion"]
    linear, bayes = results(webgrove("evaluate", folder, *methods, "--json", "--plot", "plot.png"))
    assert (linear["method"], bayes["method"]) == ("linear", "bayes-fusion")
    assert linear["accuracy"] == 15 / 16
    assert linear["confusions"] == [{"category": "Trains", "filed_in": "Nature/Birds", "pages": 1}]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "1  Trains     Nature/Birds" in webgrove("evaluate", folder, "--method", "linear").stdout


@pytest.mark.parametrize("method", [name for name in METHODS if name != DEFAULT_METHOD])
def test_crawl_can_use_a_papers_method(site, crawl, method):
    birds, trains = (corpus.add_section(site, topic, 5) for topic in ("birds", "trains"))
    seeds = [(site.url(path), path.split("/")[1]) for path in birds[:3] + trains[:3]]
    listed = crawl(seeds, "--method", method, "--growth", 0).listed
    assert (listed[birds[4]], listed[trains[4]]) == ("birds", "trains")
