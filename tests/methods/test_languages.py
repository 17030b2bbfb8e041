import os
import socket
import subprocess
import sys

import pytest

from classifier.features.text import is_noise, stem, words
from classifier.model import Model
from classifier.page import Example, Page
from classifier.tables import suggest_table
from classifier.tree import CategoryTree
from tests import corpus

# For each language an example about birds and one about trains, then new texts in other forms of the words.
TEXTS = {
    "English": (
        "Birds build nests and lay eggs",
        "Trains stop at the station",
        "a bird's nest",
        "the train stopped",
    ),
    "Czech": (
        "Ptáci stavějí hnízda a snášejí vejce",
        "Vlaky zastavují na nádraží",
        "v ptačím hnízdě",
        "vlakem z nádraží",
    ),
    "Russian": (
        "Птицы строят гнёзда и несут яйца",
        "Поезда стоят на станции",
        "в гнезде у птиц",
        "поездом до станций",
    ),
    "Chinese": ("鸟类在树上筑巢产卵", "火车停在铁路车站", "小鸟的巢", "铁路上的火车"),
    "Japanese": (
        "鳥は木に巣を作って卵を産みます",
        "電車は駅に止まります",
        "小鳥の卵です",
        "駅で電車を待ちます",
    ),
    "Persian": (
        "پرندگان لانه می‌سازند و تخم می‌گذارند",
        "قطارها در ایستگاه می‌ایستند",
        "لانه‌های پرنده",
        "ايستگاه قطار",
    ),
}


@pytest.mark.parametrize("languages", [*([it] for it in TEXTS), list(TEXTS)], ids=[*TEXTS, "mixed"])
@pytest.mark.parametrize("with_table", [False, True])
def test_any_language_with_no_set_up(languages, with_table, request):
    tree = CategoryTree()
    ids = tree.add("A"), tree.add("B")
    examples = [Example(Page.from_text(TEXTS[it][side]), (ids[side],)) for it in languages for side in (0, 1)]
    model = Model.fit(examples, tree, table=request.getfixturevalue("table") if with_table else None)
    decisions = model.classify([Page.from_text(text) for it in languages for text in TEXTS[it][2:]])
    assert [decision.category for decision in decisions] == [*ids] * len(languages)


@pytest.mark.parametrize(
    "forms", ["birds bird", "птицы птицами", "гнёзда гнездом", "městě městech", "كتابها کتاب"]
)
def test_forms_of_a_word_share_a_term(forms):
    assert len(set(map(stem, words(forms)))) == 1


def test_only_function_words_are_noise():
    assert all(map(is_noise, words("the který ещё اين 的 です")))
    assert not any(map(is_noise, words("computer research die war 鳥")))


def test_multilingual_table_is_suggested_for_foreign_examples_alone(table):
    english = [Page.from_text(corpus.text(topic, 0)) for topic in corpus.TOPICS]
    assert suggest_table(english, table) is None
    for language in ("Czech", "Russian", "Chinese"):
        foreign = [Page.from_text(text) for text in TEXTS[language]]
        assert "--table multilingual" in suggest_table(english + foreign, table)


def test_without_a_network_the_default_table_gives_way_in_one_line(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{refusing.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        code = "from classifier.tables import choose_table; assert choose_table(None) is None"
        environment = os.environ | hub | {"WEBGROVE_CACHE": str(tmp_path), "WEBGROVE_TABLE": ""}
        done = subprocess.run(
            [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
        )
    assert done.stderr.count("\n") == 1
    assert "words alone" in done.stderr


def test_long_japanese_articles_are_told_apart_by_what_follows_their_opening():
    """They differ only in words of one or two kana, which are no terms."""
    opening = "本日は晴天です。皆様の御来場を心より御礼申し上げます。" * 14

    def article(word, number):
        return Page.from_text(opening + f"第{number}章、" + f"{word}、" * 200)

    tree = CategoryTree()
    examples = [
        Example(article(word, n), (tree.add(path),))
        for word, path in [("ねこ", "A"), ("いぬ", "B")]
        for n in range(5)
    ]
    decisions = Model.fit(examples, tree).classify([article("ねこ", 9), article("いぬ", 9)], best=True)
    assert [tree.path(it.category) for it in decisions] == ["A", "B"]
    assert min(it.confidence for it in decisions) > 0.7
