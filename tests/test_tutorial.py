"""The tutorial's own files and commands work as it says, and the manual's links and reference are whole."""

import csv
import os
import pkgutil
import re
import shlex
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import click
import pytest

from crawler import Directory
from crawler.cli import commands
from tests.conftest import COMMAND

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def steps(text):
    """Each command of the console blocks, as words, with the lines that are shown below it."""
    for block in blocks(text, "console"):
        for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            yield shlex.split(command), [line for line in output.splitlines() if line not in ("", "…")]


def assert_shown(shown, printed):
    """Probabilities may differ in their decimals."""
    wanted, lines = (re.sub(r"\b0\.\d\d\b", "0.00", it).splitlines() for it in ("\n".join(shown), printed))
    assert [line for line in wanted if line not in lines] == [], printed


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


@contextmanager
def running(command, folder):
    """A command that waits for its user."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=folder, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def browse(words, shown, folder):
    port = free_port()
    with running([*COMMAND, *words, "--port", port], folder) as server:
        assert_shown([it.replace("8000", port) for it in shown], server.stdout.readline())
        front = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/").read().decode()
    assert all(name in front for name in ("Birds", "Mushrooms", "Trees"))


def review(words, shown, folder):
    """Answer as the tutorial says to. Which pages are asked about may vary."""
    with running([*COMMAND, *words], folder) as process:
        printed = ""
        for line in process.stdout:
            printed += line
            if line.startswith("http"):
                is_wanted = line.split("/")[3] in ("birds", "trees", "mushrooms")
            elif line.rstrip() == shown[-1]:
                process.stdin.write("y" if is_wanted else "n")
                process.stdin.flush()
            elif line.endswith("quit\n"):
                pytest.fail(f"The tutorial shows other keys than these: {line}")
        assert process.wait() == 0, printed
    assert "Learnt from 5 answers" in printed and "The directory lists 38." in printed


def test_the_tutorial_leads_to_a_published_reviewed_directory(webgrove, table, tmp_path):
    text = (PROJECT / "docs/tutorial.md").read_text("utf-8").replace("8001", free_port())
    (tmp_path / "practice.py").write_text(*blocks(text, "python"))
    (tmp_path / "seeds.csv").write_text(*blocks(text, "csv"))
    ((_, *script), greeting), *rest = steps(text)

    with running([sys.executable, *script], tmp_path) as practice:
        assert_shown(greeting, practice.stdout.readline())
        for (program, *words), shown in rest:
            assert program == "webgrove"
            if words[0] == "serve":
                browse(words, shown, tmp_path)
            elif words[0] == "review":
                review(words, shown, tmp_path)
            else:
                done = webgrove(*words)
                assert_shown(shown, done.stdout + done.stderr)
        practice.communicate("\n", timeout=10)
        assert practice.returncode == 0

    with (tmp_path / "entries.csv").open(encoding="utf-8-sig") as file:
        entries = {row["title"]: row for row in csv.DictReader(file)}
    assert len(entries) == 38
    assert {(row["url"].split("/")[3], row["category"]) for row in entries.values()} == {
        ("birds", "Nature/Birds"),
        ("mushrooms", "Nature/Fungi"),
        ("trees", "Nature/Trees"),
    }
    assert entries["European robin"]["summary"] == "A short guide for beginners."
    actions = [edit.action for edit in Directory(tmp_path / "directory.db").edits()]
    assert actions[:6] == ["file"] * 5 + ["rename"]

    site = tmp_path / "public"
    front = (site / "index.html").read_text("utf-8")
    assert "Village nature guide" in front and "Fungi" in front
    published = "".join(path.read_text("utf-8") for path in site.glob("categories/*.html"))
    assert all(row["url"] in published for row in entries.values()) and "mortgage" not in published


def test_the_readme_shows_what_the_demo_prints(webgrove, table):
    readme = steps((PROJECT / "README.md").read_text("utf-8"))
    (shown,) = (shown for words, shown in readme if words == ["webgrove", "demo"])
    assert shown
    assert_shown(shown, webgrove("demo").stderr)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_reference_has_every_command_and_option():
    reference = (PROJECT / "docs/commands.md").read_text("utf-8")
    sections = dict(re.findall(r"^## `(\w+)`\n(.*?)(?=^## |\Z)", reference, re.DOTALL | re.MULTILINE))
    modules = pkgutil.iter_modules(commands.__path__, f"{commands.__name__}.")
    found = {it.name: it for module in modules for it in getattr(import_module(module.name), "COMMANDS", ())}
    assert sections.keys() == found.keys()
    for name, command in found.items():
        parts = [command, *getattr(command, "commands", {}).values()]
        options = [it for part in parts for it in part.params if isinstance(it, click.Option)]
        flags = {flag for it in options for flag in it.opts + it.secondary_opts} - {"--db", "--help", "-h"}
        assert flags - set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", sections[name])) == set(), name
