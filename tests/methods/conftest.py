import pytest

from classifier.extract import read_html
from classifier.page import Example
from classifier.tree import CategoryTree
from tests import corpus

PATHS = {
    "birds": "Nature/Animals/Birds",
    "trees": "Nature/Trees",
    "stars": "Stars",
    "trains": "Machines/Trains",
}


@pytest.fixture
def tree():
    """Of uneven depth, and with only children."""
    made = CategoryTree()
    for path in PATHS.values():
        made.add(path)
    return made


@pytest.fixture
def page():
    return lambda topic, number=99, url="", **more: read_html(corpus.page(topic, number, **more), url).page


@pytest.fixture
def examples(tree, page):
    return [Example(page(topic, n), (tree.find(path),)) for topic, path in PATHS.items() for n in range(5)]
