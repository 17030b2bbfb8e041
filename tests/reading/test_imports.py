"""Seeds from the files that other programs write."""

import io
import json
from zipfile import ZipFile

import pytest

from classifier.errors import InputError
from tests.reading.test_seeds import read

A, B, BAD = "https://a.test/", "https://b.test/?x=1&y=2", "https://me:secret@c.test/"
EXPECTED = [(A, "Birds/Owls"), (B, "")]


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text.replace("&", "&amp;"))
    return data.getvalue()


def xlsx(*sheets, extra=""):
    def sheet(rows):
        cell = '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>'.format
        made = (f'<row r="{n}">{cell("A", n, a)}{cell("B", n, b)}</row>' for n, (a, b) in enumerate(rows, 2))
        return f"<worksheet><sheetData>{''.join(made)}{extra}</sheetData></worksheet>"

    def each(template):
        return "".join(map(template.format, range(len(sheets))))

    named = each('<sheet name="S{0}" sheetId="{0}" r:id="r{0}"/>')
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    related = each(f'<Relationship Id="r{{0}}" Type="{kind}/worksheet" Target="worksheets/{{0}}.xml"/>')
    top = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{top}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{named}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{related}</Relationships>",
            **{f"xl/worksheets/{n}.xml": sheet(rows) for n, rows in enumerate(sheets)},
        }
    )


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    made = "".join(f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<office:body><table:table table:name="S">{made}</table:table></office:body>',
        }
    )


def folder(name, *children, **more):
    return {"name": name, "title": name, "children": children, **more}


def tree(key):
    return folder("Birds", folder("Owls", {key: A}, {key: BAD})), {key: B}, {key: "javascript:go()"}


ROWS = [("URL", "Category"), *EXPECTED]
EXPORTS = {
    "chrome": json.dumps({"roots": {"bookmark_bar": folder("Leiste", *tree("url"))}}),
    "firefox": json.dumps(
        folder(
            "",
            folder("Barre", *tree("uri"), root="toolbarFolder"),
            folder("Tags", folder("x", {"uri": A}), root="tagsFolder"),
            root="placesRoot",
        )
    ),
    "opml": f"""<?xml version="1.0"?><opml><body><outline text="Birds"><outline text="Owls">
        <outline text="A & <b>" xmlUrl="{A}"/><outline xmlUrl="{BAD}"/></outline></outline>
        <outline type="link" url="{B}"></outline></body></opml>""",
    "instapaper": f"URL,Title,Selection,Folder\n{A},A,,Birds/Owls\n{BAD},C,,Birds\n{B},B,,Unread",
    "notes": f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3>Birds</H3><DD>About the <script> element
        <DL><p><DT><H3>Owls</H3><DL><p><DT><A HREF="{A}">The <textarea> tag</A>
        <DD>A <dl> has a <dt>, see <a href="https://note.test/">this</a> <!--
        <DT><A HREF="{BAD}">C</A></DL><p></DL><p><DT><A HREF="{B}">B</A></DL>""",
    "safari": f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><HTML><H1>Закладки</H1>
        <DT><H3 FOLDED>Избранное</H3><DL><p></DL><p>
        <DT><H3 FOLDED>Меню закладок</H3><DL><p><DT><H3 FOLDED>Birds</H3><DL><p><DT><H3 FOLDED>Owls</H3>
        <DL><p><DT><A HREF="{A}">A</A></DL><p></DL><p></DL><p>
        <DT><H3 FOLDED>Mine</H3><DL><p><DT><A HREF="{BAD}">C</A></DL><p>
        <DT><H3 FOLDED id="com.apple.ReadingList">Для чтения</H3><DL><p><DT><A HREF="{B}">B</A></DL>""",
}


@pytest.mark.parametrize("content", EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_its_folders_and_skips_what_is_unusable(tmp_path, content, capsys):
    assert read(tmp_path / "export", content) == EXPECTED
    (warning,) = capsys.readouterr().err.splitlines()
    assert "Skipped" in warning and "secret" not in warning


def test_pinboard_has_no_folders(tmp_path):
    assert read(tmp_path / "export", json.dumps([{"href": A, "tags": "owls"}])) == [(A, "")]


@pytest.mark.parametrize(
    "content",
    [
        xlsx([("See", A)], ROWS),
        ods(ROWS),
        f"url,folder\n{A},Birds/Owls\n{B},",
        f"url,folder,category\n{A},Inbox,Birds/Owls\n{B},Inbox,",
    ],
    ids=["xlsx", "ods", "folder", "both"],
)
def test_tables(tmp_path, content):
    assert read(tmp_path / "seeds", content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx([*ROWS, ("owls", "Birds")]), "line 5: 'owls' is not a web address"),
        (xlsx(ROWS, ROWS), "sheets 'S0' and 'S1'"),
        (xlsx(ROWS, extra='<row r="999"><c r="XFD999"><v>1</v></c></row>'), "far from all the others"),
        (EXPORTS["chrome"][:-9], "line 1: this is not valid JSON"),
        ('{"other": 1}', "holds no seeds"),
    ],
    ids=range(5),
)
def test_a_bad_file_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "seeds", content)
