import csv
import json

import pytest
from click.testing import CliRunner
from parsel import Selector
from rdflib import DCTERMS, SKOS, Graph, Literal, URIRef

from classifier.errors import InputError
from crawler.cli.commands.export import export as export_command
from crawler.exports import FORMATS
from crawler.exports.output import MANIFEST, replace_folder, replacing_file
from crawler.inputs.seeds import read_seeds


@pytest.fixture
def export(directory, tmp_path):
    def export(form, *options, output=None):
        output = output or tmp_path / f"out.{form}"
        arguments = [f"--format={form}", f"--db={directory.path}", *options, str(output)]
        assert CliRunner().invoke(export_command, arguments, catch_exceptions=False).exit_code == 0
        return output

    return export


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page(path):
    return Selector(path.read_text())


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()
    }


def test_csv_holds_the_listed_pages_best_first(nature, export):
    assert [(row["title"], row["category"]) for row in rows(export("csv"))] == [
        ("Barn owl", "Nature/Birds"),
        ("Swift", "Nature/Birds"),
        ("Oak", "Nature/Trees"),
        ("Birch", "Nature/Trees"),
        ("Comet", "Space"),
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1+1"])
def test_csv_cells_are_never_formulas(directory, export, text):
    directory.add(text, "=Sums", description=text)
    (row,) = rows(export("csv"))
    assert (row["title"], row["summary"], row["category"]) == (f"'{text}", f"'{text}", "'=Sums")


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_keeps_to_a_branch_and_a_confidence(nature, export, form):
    output = export(form, "--category=Trees", "--min-confidence=0.83")
    text = "".join(contents(output).values()) if form == "site" else output.read_text()
    assert "example.org/oak" in text
    assert not [word for word in ("Birch", "Barn owl", "Birds", "Comet", "Space") if word in text]


@pytest.mark.parametrize("form", FORMATS)
def test_empty_directory_can_be_exported(export, form):
    assert export(form).exists()


def test_jsonl_has_the_text_on_one_line(directory, export):
    directory.add("Sova", body="Sova pálená loví.\nV noci\u2028a tiše.")
    (line,) = export("jsonl").read_text().splitlines()
    row = json.loads(line)
    assert (row["text"], row["categories"]) == ("Sova pálená loví.\n\nV noci\u2028a tiše.", ["Nature/Birds"])


@pytest.mark.parametrize("form", ["bookmarks", "csv"])
@pytest.mark.parametrize("options", [[], ["--category=Nature/Birds"]])
def test_export_goes_back_in_as_seeds(nature, export, form, options):
    nature.add(
        "</A><H3>Tags",
        "Nature/Birds/Q&A ∕ <Sýkory>",
        url="https://example.org/?a=1&copy=2",
        description="<DL>",
    )
    seeds = read_seeds(str(export(form, *options)))
    wanted = "select url, category from directory where category like ?"
    assert sorted((seed.url, seed.category) for seed in seeds) == sorted(
        nature.db.execute(wanted, ["Nature/Birds%" if options else "%"])
    )


def test_skos_is_a_concept_scheme_with_its_pages(nature, export):
    nature.add('A "quoted"\\ title\n', url="https://example.org/a|b?c={d}")
    graph = Graph().parse(export("skos"), format="turtle")
    birds, top = (graph.value(None, SKOS.prefLabel, Literal(name)) for name in ("Birds", "Nature"))
    assert graph.value(birds, SKOS.broader) == top
    assert (top, SKOS.narrower, birds) in graph
    assert (graph.value(birds, SKOS.inScheme), SKOS.hasTopConcept, top) in graph
    odd = URIRef("https://example.org/a%7Cb?c=%7Bd%7D")
    assert graph.value(odd, DCTERMS.subject) == birds
    assert graph.value(odd, DCTERMS.title) == Literal('A "quoted"\\ title\n')


def test_site_has_no_broken_link_and_lists_each_page_once(nature, export, monkeypatch):
    for module in ("directory.listing", "web.browsing"):
        monkeypatch.setattr(f"crawler.{module}.STRETCH", 80)
    for number in range(90):
        nature.add(f"Finch {number}")
    nature.category("Nature/Empty")
    site = export("site")
    titles = []
    for file in site.rglob("*.html"):
        if not {".title", ".date"} & set(file.suffixes) and file.name != "new.html":
            titles += page(file).css(".entries .entry h3 a::text").getall()
        local = [it for it in page(file).xpath("//@href | //@src | //@action").getall() if ":" not in it]
        assert all((file.parent / address.partition("#")[0]).exists() for address in local)
        assert "Empty" not in file.read_text()
    assert sorted(titles) == sorted(nature.listed())


def test_site_shows_counts_and_no_badges(nature, export):
    nature.category("Nature/Trees", origin="grown")
    front = page(export("site") / "index.html")
    assert front.css(".card header .count::text").getall() == ["4 pages", "1 page"]
    assert not front.css(".badge")


def test_new_site_drops_old_pages_and_keeps_what_the_user_added(nature, export):
    site = export("site")
    (site / "CNAME").write_text("directory.example")
    (site / "categories/notes.txt").write_text("mine")
    files = contents(export("site", "--category=Space"))
    assert (files["CNAME"], files["categories/notes.txt"]) == ("directory.example", "mine")
    assert not [name for name, text in files.items() if "Barn owl" in text]


def test_foreign_folder_is_left_alone(nature, export, tmp_path):
    (folder := tmp_path / "www").mkdir()
    (folder / "index.html").write_text("mine")
    with pytest.raises(InputError, match="not a webgrove export"):
        export("site", output=folder)
    assert contents(folder) == {"index.html": "mine"}


def test_database_is_not_overwritten(nature, export):
    with pytest.raises(InputError, match="is a database"):
        export("csv", output=nature.path)


def test_manifest_cannot_delete_outside_its_folder(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    replace_folder(tmp_path / "site", [])
    (tmp_path / "site" / MANIFEST).write_text('{"files": ["../thesis.txt"]}')
    replace_folder(tmp_path / "site", [])
    assert (tmp_path / "thesis.txt").exists()


def test_interrupted_export_leaves_the_earlier_one(tmp_path):
    def interrupted():
        yield "index.html", "new"
        raise KeyboardInterrupt

    replace_folder(tmp_path / "site", [("index.html", "old")])
    (tmp_path / "out.csv").write_text("old")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        replace_folder(tmp_path / "site", interrupted())
    with pytest.raises(KeyboardInterrupt), replacing_file(tmp_path / "out.csv") as file:
        file.writelines(text for _, text in interrupted())
    assert contents(tmp_path) == before


def test_the_title_of_a_site_is_remembered(nature, webgrove, tmp_path):
    for options in (["--title", "Field notes"], []):
        webgrove("export", "--format", "site", "site", *options)
        assert "<title>Field notes</title>" in (tmp_path / "site/index.html").read_text()
