"""What a directory and a corpus say of a page."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import read_document
from classifier.extract import read_html
from classifier.extract.article import read_article, stored_article
from classifier.extract.boilerplate import Template, hashed
from classifier.extract.junk import LOGIN, junk_reason
from classifier.extract.summary import wording_of
from classifier.page import Section
from tests.corpus import text
from tests.reading.pdf import pdf

URL = "http://owlnews.test/p/1"
LEAD = "The barn owl hunts at dusk, and finds its prey by ear. It drops on voles without a sound."
STORY = f"<p>{LEAD}</p><p>{text('birds', 1)}</p>"
BOX = "<form><p>Sign in to continue, or make an account with us today.</p><input type=password></form>"


def wording(html, boilerplate=frozenset()):
    document = read_html(html, URL)
    return wording_of(document.page, document.byline, boilerplate)


def script(attributes, data):
    return f"<script {attributes}>{json.dumps(data)}</script>"


def linked_data(**data):
    return script('type="application/ld+json"', data)


@pytest.mark.parametrize(
    "markup",
    [
        f'<div class="article-content sticky-sidebar">{STORY}</div>',
        f"<aside>{STORY}</aside>",
        f"<noscript>{STORY}</noscript>",
        linked_data(articleBody=f"{LEAD}\nMore."),
        script(
            'id="__NEXT_DATA__"', {"props": {"i18n": {"a": "Please accept, " * 9}, "post": {"html": STORY}}}
        ),
        f"{BOX}<p>{LEAD}",
    ],
)
def test_an_article_is_found_wherever_it_stands(markup):
    html = f"<title>Barn owls</title><nav><a href=/>Home</a></nav><h1>Barn owls</h1>{markup}<footer>Imprint"
    document = read_html(html, URL)
    assert junk_reason(document) is None
    for found in document.page.sections[Section.BODY], read_article(html).text:
        assert LEAD in found
        assert not any(word in found for word in ("Home", "Imprint", "Sign in", "accept"))


def test_a_login_box_alone_is_a_wall():
    assert junk_reason(read_html(f"<title>Barn owls</title><h1>Members</h1>{BOX}")) == LOGIN


def test_soft_hyphens_and_ruby_leave_whole_words():
    html = "<p>Schlei&shy;er&shy;eu&shy;le <ruby>梟<rp>(</rp><rt>ふくろう</rt><rp>)</rp></ruby>"
    assert {read_html(html).page.sections[Section.BODY], *read_article(html)} == {"Schleiereule 梟"}


@pytest.mark.parametrize(
    ("markup", "title", "site_name"),
    [
        ("<title>Barn owls | The Marsh</title>", "Barn owls", "The Marsh"),
        ("<title>Owl News - Barn owls</title>", "Barn owls", "Owl News"),
        (
            "<title>The Marsh » Barn owls at dusk</title><h1>Barn owls at dusk</h1>",
            "Barn owls at dusk",
            "The Marsh",
        ),
        ("<title>Owl News</title><h1>Owl News</h1><h2>Barn owls</h2>", "Barn owls", "Owl News"),
        ("<title>The Marsh</title><h1>Barn owls</h1>", "Barn owls", ""),
        ("<title>Barn owls | The Marsh</title><h1>The Marsh</h1>", "Barn owls", "The Marsh"),
        ("<title>Microsoft Word - draft2.doc</title><h1>Barn owls</h1>", "Barn owls", ""),
        ("<title>Microsoft Word - draft2.doc</title><p><b>Barn owls</b>", "Barn owls", ""),
        ("<title>Microsoft Azure - Owl News</title>", "Microsoft Azure", "Owl News"),
        ("<title>Barn owls: a guide</title>", "Barn owls: a guide", ""),
    ],
)
def test_titles(markup, title, site_name):
    found = wording(markup + STORY)
    assert (found.title, found.site_name) == (title, site_name)


@pytest.mark.parametrize("name", ["Owl News", "The Marsh"])
def test_a_front_page_is_called_like_its_site(name):
    page = read_html(f"<title>{name}</title><h1>Latest</h1>{STORY}", "http://owlnews.test/").page
    assert wording_of(page).title == name


def test_a_title_that_a_host_repeats_is_its_name():
    html, template = "<title>Notes from the northern marsh</title><h2>Owl {0}</h2><p>{1}".format, Template()
    for number in range(3):
        template.learn(read_html(html(number, text("birds", number)), URL).page)
    assert wording(html(9, LEAD), template.blocks)[::2] == ("Owl 9", "Notes from the northern marsh")


def test_a_pdf_named_after_its_file_takes_its_first_line():
    assert read_document(pdf("Microsoft Word - draft2.doc", "Barn owls")).page.title == "Barn owls"


@pytest.mark.parametrize(
    "before",
    [
        "<table><tr><td>Kingdom: Animalia Class: Aves Order: Strigiformes Size: 33 cm. Mass</table>",
        "<p>Photo: a pale bird on a fence post near the village, seen in the snow last winter.",
        "<figure><figcaption>A pale bird on a fence post, near the village.</figcaption></figure>",
        "<p>Posted by the editors of this magazine on 3 March 2024, at nine in the morning.",
        "<p>The best little magazine this side of the river!",
        "<p>Copyright 2024 by the publishers of this magazine. All rights reserved, everywhere.",
        "<p hidden>Thank you for writing to us about the barn owl, we will answer as soon as we can.",
        "<p>&lt;div class=&quot;owl&quot;&gt;{{ barn owl }} is what the template had here. &lt;/div&gt;",
        '<meta name=description content="Your village magazine, with news and views since 1901.">',
    ],
)
def test_a_summary_passes_over_what_is_not_about_the_page(before):
    assert wording(f"<h1>Barn owl</h1>{before}{STORY}").description == LEAD


def test_a_summary_ends_with_a_whole_sentence_or_is_long_enough():
    chinese = "Tyto 仓鸮是一种分布很广的猫头鹰，" + "它在黄昏时捕猎，" * 40
    assert len(wording(f"<h1>仓鸮</h1><p>{chinese}").description) > 100
    named = (
        f"The owl was first described by Dr. G. A. Scopoli in his book on birds. {'It flies and ' * 30}lands."
    )
    assert wording(f"<h1>Owl</h1><p>{named}").description.endswith("book on birds.")


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        (linked_data(datePublished="2024-03-05T23:00:00-05:00", dateModified="2025-01-01"), "2024-03-05"),
        ('<meta property="article:published_time" content="2024-03-05">', "2024-03-05"),
        (
            '<aside><time datetime="2020-01-01"></time></aside><time datetime="2024-03-05"></time>',
            "2024-03-05",
        ),
        ("<p>5th March 2024", "2024-03-05"),
        ("<p>05.03.2024", "2024-03-05"),
        ("<p>2024年3月5日", "2024-03-05"),
        ("<p>03/05/2024", ""),
        ("<p>31 February 2024", ""),
        (linked_data(datePublished="1970-01-01"), ""),
    ],
)
def test_dates(markup, published):
    assert read_html(f"<h1>Owls</h1>{markup}{STORY}", URL).byline.published == published


@pytest.mark.parametrize(
    "markup",
    [
        linked_data(**{"@graph": [{"author": {"@id": "#1"}}, {"@id": "#1", "name": "Marsh Desk"}]}),
        '<meta name=author content="Marsh Desk">',
        "<p>By Marsh Desk",
    ],
)
def test_authors(markup):
    assert read_html(f"<h1>Owls</h1>{markup}{STORY}", URL).byline.author == "Marsh Desk"


def test_markdown_keeps_structure_and_leaves_out_the_rest():
    related = "".join(f"<li><a href=/{n}>Another story about birds, number {n}</a>" for n in range(6))
    html = f"""<main><h1>Owls<a href="#top">¶</a></h1>{STORY}<h2>Kinds</h2><ul><li>Barn<ol><li>Pale</ol></ul>
        <table><tr><th>Kind<th>Size<tr><td>A|B<td>33</table><p>{text("birds", 2)}
        <pre><code class="language-python">if <b>owl</b>:\n    hoot("```")</code></pre>
        <p>Write &lt;script&gt; and\n*stars* as text. {text("birds", 3)}<p>Sent from our office.</main>
        <ul class=related>{related}</ul>"""
    article = read_article(html, set(hashed(["Sent from our office.", "Kinds"]).tolist()))
    for piece in [
        "# Owls\n\n",
        "## Kinds\n\n- Barn\n  1. Pale\n",
        "| Kind | Size |\n| --- | --- |\n| A\\|B | 33 |",
        '````python\nif owl:\n    hoot("```")\n````',
        r"Write \<script\> and \*stars\* as text.",
    ]:
        assert piece in article.markdown
    assert not any(it in "".join(article) for it in ("¶", "Another story", "our office"))
    assert stored_article(read_html(html).page).markdown.startswith(f"# Owls\n\n{LEAD}")


PIECES = "<p> <h1> <pre> </pre> <table> <tr> <td> </table> <li> <br> <nav> <div> <a> &#1; \x0c \0 \ufffe owl"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=25))
def test_any_markup_gives_the_same_words_as_text_and_as_markdown(pieces):
    article = read_article("".join(pieces))
    assert article.text.count("owl") == article.markdown.count("owl")
