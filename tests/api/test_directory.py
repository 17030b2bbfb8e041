"""`crawler.Directory`."""

import re
from pathlib import Path

import pytest

from classifier.errors import InputError
from classifier.page import Page
from crawler import Directory
from tests.corpus import text


@pytest.fixture
def directory(run):
    return Directory(run().db)


def test_reading_and_classifying(directory, site):
    assert [(it.path, it.total) for it in directory.categories()][:2] == [
        ("Hobbies", 40),
        ("Hobbies/Birds", 20),
    ]
    assert {(it.url, it.category) for it in directory.entries("Trains")} == {
        (site.url(f"/trains/{n}"), "Hobbies/Trains") for n in range(20)
    }
    assert directory.explain(site.url("/money/3")).status == "off topic"
    for _ in range(2):
        found = directory.classify(
            Page.from_text(text("trains", 99)), site.url("/money/1"), site.url("/gone"), delay=0
        )
        assert [(it.category, it.error) for it in found] == [
            ("Hobbies/Trains", None),
            (None, None),
            (None, "HTTP 404"),
        ]


def test_each_edit_is_one_line_of_the_log_and_a_refused_one_none(directory, site):
    assert directory.add_category("Work", "Jobs and money") == "Work"
    assert directory.rename_category("Birds", "Fowl") == "Hobbies/Fowl"
    assert directory.move_category("Trains", "Work") == "Work/Trains"
    directory.file(site.url("/money/3"), "Work")
    assert directory.merge_category("Trains", "Work") == "Work"
    assert directory.remove_category("Fowl") == "Hobbies"
    with pytest.raises(InputError, match="already"):
        directory.rename_category("Work", "Hobbies")
    log = directory.edits()
    assert [edit.action for edit in log] == ["add", "describe", "rename", "move", "file", "merge", "remove"]
    assert log[2].before["name"] == "Birds" and log[4].before["category_id"] is None


def test_a_missing_file_is_not_made(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        Directory(tmp_path / "none.db").status()
    assert not list(tmp_path.iterdir())


def test_the_examples_in_the_manual(seeds, seed_file, tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    code = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    monkeypatch.chdir(seed_file(seeds.items()).parent)
    exec(code.replace("max_pages=500", 'hosts="127.0.0.1", delay=0, growth=0'), {})
    assert capsys.readouterr().out.count("Hobbies/Wild birds") == 20
    assert [edit.action for edit in Directory("birds.db").edits()] == ["rename"] + ["file"] * 5
