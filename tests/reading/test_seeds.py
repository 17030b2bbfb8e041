import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.errors import InputError
from crawler.inputs.seeds import read_seeds

CLEAN = "url,category\nhttps://a.test/x,Pták/Sova\nhttps://b.test/,Trees\n"
EXPECTED = [("https://a.test/x", "Pták/Sova"), ("https://b.test/", "Trees")]


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(seed.url, seed.category) for seed in read_seeds(str(path))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "My seeds,\n\n" + CLEAN.replace("url,category", " URL , Category") + ",\n\n",
        CLEAN.replace("https://", "").replace("Pták/Sova", " /Pták / Sova/"),
        'category,notes,url\nPták/Sova,"a, b",https://a.test/x#top\nTrees,,HTTPS://B.test:443\n',
    ],
)
def test_table_as_people_save_it(tmp_path, content):
    assert read(tmp_path / "seeds.csv", content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN + "owls,Birds\n", "line 4: 'owls' is not a web address"),
        (CLEAN + "ftp://c.test/,Birds\n", "line 4"),
        (CLEAN + "https://c.test/,Birds, large\n", "line 4: more cells"),
        (CLEAN + 'https://c.test/,"Birds\n', "quotation marks"),
        (CLEAN + "https://me:secret@c.test/,Birds\n", "holds a login"),
        (CLEAN.removeprefix("url,category\n"), "needs the header"),
        ("url,category\n", "holds no seeds"),
        (b"PK\3\4\0", "save it as CSV"),
    ],
)
def test_bad_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "seeds.csv", content)


def test_lists_and_command_lines(tmp_path):
    urls = ["https://a.test/wiki/Paris,_Texas", "https://b.test/map?at=1,2", "https://c.test/"]
    assert read(tmp_path / "urls.txt", "# mine\n" + "\n\n".join(urls)) == [(url, "") for url in urls]
    for line in (",".join(urls), ", ".join(urls), ",".join(urls).replace("https://", "")):
        assert [seed.url for seed in read_seeds(line)] == urls
    with pytest.raises(InputError, match=r"seeds\.csv cannot be read"):
        read_seeds("seeds.csv")


def test_bookmark_folders_are_categories(tmp_path):
    export = """<!DOCTYPE NETSCAPE-Bookmark-file-1><H1>Bookmarks</H1><DL><p>
        <DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p>
            <DT><H3>Bands &amp; more</H3><DL><p>
                <DT><H3>AC/DC</H3><DL><p><DT><A HREF="https://a.test/">A</A></DL><p>
                <DT><A HREF="https://b.test/">B</A><DT><A HREF="javascript:go()">Tool</A>
            </DL><p>
        </DL><p><DT><A HREF="https://c.test/">C</A></DL>"""
    assert read(tmp_path / "b.html", export) == [
        ("https://a.test/", "Bands & more/AC\u2215DC"),
        ("https://b.test/", "Bands & more"),
        ("https://c.test/", ""),
    ]


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("seeds/*")), ids=lambda path: path.name
)
def test_starter_files_can_be_read(path):
    assert len(read_seeds(str(path))) >= 5


NAMES = st.text("aЖ中,;\"'=|", min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(NAMES, min_size=1, max_size=5), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, names, delimiter, encoding):
    rows, text = [(f"https://a.test/{n}", name) for n, name in enumerate(names)], io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("url", "category"), *rows])
    assert read(tmp_path_factory.getbasetemp() / "written.csv", text.getvalue().encode(encoding)) == rows


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from([b"", b"url,category\n", b"<dl><a href=http://"]), st.binary(max_size=40))
def test_any_file_gives_web_addresses_or_a_message(tmp_path_factory, start, rest):
    try:
        seeds = read(tmp_path_factory.getbasetemp() / "any.csv", start + rest)
    except InputError as error:
        assert "any.csv" in str(error)
    else:
        assert all(url is None or url.startswith("http") for url, _ in seeds)
