import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import read_document
from classifier.errors import InputError
from classifier.extract import read_html
from classifier.extract.duplicates import fingerprint, is_copy
from classifier.extract.junk import junk_reason
from classifier.extract.summary import describe
from classifier.page import Place, Section
from crawler.inputs.seeds.listings import read_listing
from tests.corpus import page, text

URL = "http://a.test/birds/barn-owl"
FIRST = "The barn owl hunts at dusk. It listens for voles in long grass, and drops on them without a sound."
LAST = "Boxes help where barns are gone. They should face open ground and hang well out of reach of cats."


def test_sections_and_links():
    first = FIRST.replace("voles", "<a href=vole>voles</a>")
    html = f"""<title> Barn
        owl </title><meta name=description content="A pale owl"><meta name=keywords content="owl, barn">
        <script>var hidden</script><header><a href=/>Home</a></header><div class="left-sidebar">Adverts</div>
        <div class="has-sidebar"><h1>The <em>barn</em> owl</h1><p>{first}
        <h2>Care</h2><ul><li><a href="/box#top"><img alt="Nest box"></a></ul><p>{LAST}</div>
        <svg><title>Logo</title></svg><footer>Cookies</footer>"""
    found = read_html(html, URL).page
    assert found.sections == {
        "title": "Barn owl",
        "h1": "The barn owl",
        "headings": "Care",
        "description": "A pale owl",
        "keywords": "owl, barn",
        "emphasis": "barn",
        "body": f"The barn owl\n{FIRST}\nCare\n{LAST}",
        "anchors": "voles\nNest box",
        "first_paragraph": FIRST,
        "last_paragraph": LAST,
        "first_sentences": "The barn owl hunts at dusk.\nBoxes help where barns are gone.",
        "url": "a.test/birds/barn-owl",
    }
    assert [(link.url, link.place) for link in found.links] == [
        ("http://a.test/", Place.NAVIGATION),
        ("http://a.test/birds/vole", Place.PROSE),
        ("http://a.test/box", Place.LIST),
    ]
    assert "listens for" in found.links[1].context
    assert describe(found, found.title) == FIRST


def test_only_a_real_base_counts():
    decoys = f'<!-- <base href="/no/"> {"x" * 5000} --><script>"<base href=/never/>"</script>'
    html = f'{decoys}<base href="/yes/"><base href="/late/"><a href="owl">Owl</a>'
    assert read_html(html, URL).page.links[0].url == "http://a.test/yes/owl"


@pytest.mark.parametrize(
    ("html", "body"),
    [
        ("", ""),
        ("<p>o\0wl<b><i>s<p>nest", "owls\nnest"),
        ("<html><body>owl</body></html><p>nest", "owl\nnest"),
        ("<nav>owl<p>nest", "owl\nnest"),
        ('<?xml version="1.0" encoding="latin-1"?><p>sóva', "sóva"),
        ("<div>" * 900 + "owl", "owl"),
    ],
)
def test_broken_markup_reads_as_in_a_browser(html, body):
    assert read_html(html, URL).page.sections[Section.BODY] == body


PIECES = (
    "<p> </p> <h1> </h1> <b> </b> <nav> </nav> <a>  </a> <br> <!-- --> <table> <td>"
    " owl &amp; \0 \ufdd7 \ufdd8 \n"
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES.split(" "), " ", '<a href="x y">', "<a href=//[>"]), max_size=30))
def test_any_markup_gives_tidy_text_and_absolute_links(pieces):
    found = read_html("".join(pieces), URL).page
    for section in found.sections.values():
        assert not {"\0", "\ufdd0", "\ufdd7", "\ufdd8"} & set(section)
        assert not section or all(line and line == " ".join(line.split()) for line in section.split("\n"))
    assert {link.url for link in found.links} <= {"http://a.test/birds/x%20y"}


def test_undeclared_kinds_are_told_by_their_content():
    assert read_document(page("birds").encode()).page.sections[Section.H1]
    assert (
        read_document(b"Owls\n\nThey hunt\nat night.").page.sections[Section.BODY]
        == "Owls\nThey hunt at night."
    )
    for body, cause in [(bytes(range(256)) * 9, "binary"), (b"%PDF-1.4 broken", "damaged")]:
        with pytest.raises(InputError, match=cause):
            read_document(body)


def test_articles_about_errors_and_pages_with_a_login_box_are_not_junk():
    long = f"<p>{text('birds', 0, 40)}"
    assert junk_reason(read_html(f"<title>How to fix 404 Not Found</title>{long}")) is None
    assert junk_reason(read_html(f"<title>Owls</title><p>{FIRST}<form><input type=password></form>")) is None
    assert junk_reason(read_html("<title>Страница не найдена</title><p>Совы")) == "error page"


def test_small_changes_leave_a_copy_and_a_shared_template_does_not():
    def read(html):
        return read_html(html, URL).page

    original, edited = read(page("birds")), read(page("birds", body="<p>Updated on Monday"))
    assert is_copy(original, edited) and len(set(fingerprint(original)) & set(fingerprint(edited))) >= 6
    template = f"<p>{text('stars', 0, 200)}"
    assert not is_copy(read(page("birds", 1, body=template)), read(page("birds", 2, body=template)))


def test_kinds_of_listing():
    index = b"<sitemapindex><sitemap><loc> http://a.test/1.xml </loc></sitemap></sitemapindex>"
    atom = b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="/post"/></entry></feed>'
    assert urls_in(gzip.compress(index)) == ["http://a.test/1.xml"]
    assert urls_in(atom) == ["http://a.test/post"]
    assert urls_in(b"\xef\xbb\xbfhttp://a.test/1\r\nhttp://a.test/2") == [
        "http://a.test/1",
        "http://a.test/2",
    ]
    assert urls_in(page("birds").encode()) == []


def urls_in(listing):
    return [link.url for link in read_listing(listing, URL)]


def test_a_sitemap_is_read_newest_first_and_a_feed_with_its_teasers():
    dated = "<url><loc>/{0}</loc><lastmod>{0}-01-01</lastmod></url>".format
    sitemap = f"<urlset><url><loc>/undated</loc></url>{dated(2020)}{dated(2024)}</urlset>"
    assert [url.rpartition("/")[2] for url in urls_in(sitemap.encode())] == ["2024", "2020", "undated"]
    item = "<link>/1</link><title>Owls</title><description>&lt;p>Barn &amp;amp; tawny&lt;/p></description>"
    (link,) = read_listing(f"<rss><channel><item>{item}</item></channel></rss>".encode(), URL)
    assert (link.anchor, link.context) == ("Owls", "Barn & tawny")
