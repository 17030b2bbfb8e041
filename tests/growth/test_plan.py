"""Which categories a sample of pages calls for, and what they are called."""

import random
from collections import Counter

import pytest

from classifier.growth import english
from classifier.growth.naming import name_topic, restates
from classifier.growth.plan import propose
from classifier.growth.survey import Survey
from classifier.page import Page
from classifier.tree import CategoryTree
from tests import corpus

NOTICE = "We and our advertising partners store cookies to personalise offers, and ask for your consent."


def article(topic, number, host=None, lead="", title=""):
    text = f"{lead}\n\n{corpus.text(topic, number)}"
    url = f"http://{host or f'{topic}{number}'}.test/{topic}/{number}"
    return Page.from_text(text, url, corpus.title(topic, number) + title)


def bare(pages, table=None, child=""):
    """The parts into which one category with these pages is divided, by name."""
    tree = CategoryTree()
    top = tree.add("Everything")
    tree.add(f"Everything/{child}")
    survey = Survey(tree, pages, dict.fromkeys(range(len(pages)), top), {}, len(pages), table=table)
    return {part.name: [pages[row] for row in part.members] for _, part in propose(survey)}


def topics_of(pages):
    return {page.url.split("/")[3] for page in pages}


def test_broad_category_falls_into_its_subjects():
    parts = bare([article(topic, number) for topic in corpus.TOPICS for number in range(15)])
    assert sorted(map(topics_of, parts.values()), key=min) == [{topic} for topic in sorted(corpus.TOPICS)]


def test_one_subject_is_not_divided_by_chance():
    assert bare([article("birds", number) for number in range(150)]) == {}


def test_empty_pages_make_nothing():
    assert bare([Page.from_text("", f"http://host.test/{number}") for number in range(60)]) == {}


def test_group_goes_beside_its_nearest_relatives():
    tree = CategoryTree()
    paths = {"birds": "Nature/Birds", "trees": "Nature/Trees", "money": "Work/Money", "trains": "Work/Trains"}
    ids = [tree.add(path) for path in paths.values()]
    pages = [article(topic, number) for topic in paths for number in range(20)]
    pages += [article("cooking", number, lead=corpus.text("money", -number, 2)) for number in range(20)]
    examples = {id: range(20 * at, 20 * at + 4) for at, id in enumerate(ids)}
    filed = {row: ids[min(row // 20, 3)] for row in range(100) if row % 20 >= 4 or row >= 80}
    ((parent, proposal),) = propose(Survey(tree, pages, filed, examples, len(pages)))
    assert tree.path(parent) == "Work"
    assert sorted(proposal.members) == list(range(80, 100))


@pytest.mark.parametrize("with_table", [False, True])
@pytest.mark.parametrize(
    "dress",
    [
        lambda number: {"lead": f"{NOTICE}\n\n" * 3},
        lambda number: {"host": "blog", "title": " | Acme Weekly Gazette Online Edition"},
        lambda number: {
            "host": "blog",
            "lead": f"Posted by staff on day {number}; subscribe, share or comment in the Acme forum. " * 3,
        },
    ],
    ids=["notice on many hosts", "site name in titles", "template that varies"],
)
def test_template_neither_makes_nor_names_a_category(dress, with_table, request):
    table = request.getfixturevalue("table") if with_table else None
    plain = [article("birds", number) for number in range(40)]
    assert bare(plain + [article("birds", number, **dress(number)) for number in range(40, 70)], table) == {}
    parts = bare(plain + [article("trains", number, **dress(number)) for number in range(30)], table)
    (name,) = [name for name, pages in parts.items() if topics_of(pages) == {"trains"}]
    assert name.split()[0].lower().removesuffix("s") in corpus.TOPICS["trains"].split()


@pytest.mark.parametrize(
    ("leads", "name"),
    [
        (
            ["The number {} is a steam locomotive.", "Like the other steam locomotives, the {} is old."],
            "Steam locomotives",
        ),
        (["Номер {} — это паровой двигатель.", "Паровой двигатель: модель {}."], "Паровой двигатель"),
        (["{}号是蒸汽机车。", "蒸汽机车的编号为{}。", "{}台蒸汽机车已停用。"], "蒸汽机车"),
    ],
)
def test_name_is_a_phrase_in_the_language_of_the_pages(leads, name):
    trains = [article("trains", n, lead=" ".join(lead.format(n) for lead in leads)) for n in range(30)]
    parts = bare(trains + [article("birds", number) for number in range(30)])
    assert topics_of(parts[name]) == {"trains"}


def test_name_differs_from_that_of_an_existing_category():
    pages = [article(topic, number) for topic in ("birds", "trains") for number in range(30)]
    taken = min(bare(pages))
    parts = bare(pages, child=taken.upper())
    assert len(parts) == 2
    assert taken not in parts


def test_order_of_pages_does_not_matter():
    pages = [article(topic, number) for topic in corpus.TOPICS for number in range(15)]
    first, second = bare(pages), bare(random.Random(1).sample(pages, len(pages)))
    assert {name: topics_of(it) for name, it in first.items()} == {
        n: topics_of(it) for n, it in second.items()
    }


def test_topic_is_named_from_one_page():
    text = (
        "The barn owl is a pale hunter of open fields. A barn owl flies at dusk, and nests in old buildings."
    )
    assert name_topic([Page.from_text(text, title="Barn owl")]) == "Barn owl"


def test_topic_without_words_still_has_a_name():
    assert name_topic([Page.from_text("2020")]) == "Pages"


def lives(kind, work, count):
    """Biographies, which are alike in form whatever their people did."""
    for number in range(count):
        chance = random.Random(f"{kind}{number}")
        deeds = " ".join(
            f"She is known for the {' and the '.join(chance.sample(work.split(), 2))}." for _ in range(6)
        )
        text = f"Person {number} was a {kind}, born in the year {1800 + number}. {deeds}"
        yield Page.from_text(text, f"http://{kind}{number}.test/", f"Person {number}, {kind}")


MUSIC = "symphony concerto opera melody orchestra sonata choir quartet song harmony"
PHYSICS = "electron radiation relativity magnetism experiment equation atom gravity photon momentum"
JAZZ = "saxophone trumpet improvisation bebop swing blues bandleader nightclub trombone bass"


def beside_musicians(others, table, **options):
    """Where a group goes that the model has filed among the musicians."""
    tree = CategoryTree()
    musicians, birds = tree.add("Music/Musicians"), tree.add("Nature/Birds")
    pages = [*lives("composer", MUSIC, 20), *(article("birds", number) for number in range(20)), *others]
    filed = {
        row: birds if 20 <= row < 40 else musicians for row in range(len(pages)) if row % 20 >= 5 or row >= 40
    }
    survey = Survey(
        tree, pages, filed, {musicians: range(5), birds: range(20, 25)}, len(pages), table=table, **options
    )
    return {it.name: parent and tree.path(parent) for parent, it in propose(survey) if min(it.members) >= 40}


def test_group_that_is_no_kind_of_any_category_gets_no_parent(table):
    assert beside_musicians(lives("physicist", PHYSICS, 16), table) == {"Physicists": None}


def test_group_that_is_a_kind_of_a_category_goes_below_it(table):
    (parent,) = beside_musicians(lives("jazz musician", JAZZ, 16), table).values()
    assert parent.startswith("Music")


def test_group_that_an_earlier_look_passed_over_is_not_taken_up_later(table):
    assert beside_musicians(lives("physicist", PHYSICS, 16), table, seen=set(range(56))) == {}


@pytest.mark.parametrize(
    ("phrase", "heading"),
    [
        ("novelist", "novelists"),
        ("planetary nebula", "planetary nebulae"),
        ("music", "music"),
        ("United Kingdom", "United Kingdom"),
        ("eclipse occurs", None),
        ("largest cities", None),
        ("sqlalchemy import Column", None),
    ],
)
def test_english_heading_is_a_noun_phrase_and_plural_if_it_can_be(phrase, heading):
    plural = english.plural(phrase, Counter(kingdoms=5), "")
    assert ((plural or phrase) if english.nounness(phrase) else None) == heading


def test_name_that_joins_a_part_with_its_whole_restates_the_parent():
    assert restates("Geese & birds", "Birds")
    assert not restates("Geese & swans", "Birds")
