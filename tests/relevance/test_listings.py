import pytest

from classifier.extract import read_html
from classifier.extract.listings import is_listing, listed_links
from tests.corpus import text

HEADLINES = [f"Owls of the northern marsh, part {n}" for n in range(8)]


def read(body, title="The marsh", path="/p/17"):
    return read_html(f"<title>{title}</title>{body}", "http://a.test" + path).page


def teasers(template, count=6, sentences=2):
    return "".join(
        template.format(url=f"/p/{n}", headline=HEADLINES[n], text=text("birds", n, sentences))
        for n in range(count)
    )


HEADED = '<h2><a href="{url}">{headline}</a></h2><p>{text}'
PLAIN = '<div><a href="{url}">{headline}</a></div><div>{text}</div>'
COVERED = (
    '<article><h2>{headline}</h2><p>{text}</p><a href="{url}" aria-label="Read {headline}"></a></article>'
)
ARTICLE = f"<h1>Barn owls</h1><p>{text('birds', 'own')}"

LISTINGS = {
    "teasers": read("<h1>Birds</h1>" + teasers(HEADED)),
    "teasers after an introduction": read(f"<h1>Birds</h1><p>{text('birds', 0, 2)}" + teasers(HEADED)),
    "teasers without headings": read(teasers(PLAIN)),
    "cards under a link": read("<h1>Posts</h1>" + teasers(COVERED)),
    "whole posts": read(teasers(HEADED, 3, 40)),
    "one whole post": read(teasers(HEADED, 1, 40)),
    "a tag with one post": read("<h1>Tag: owls</h1>" + teasers(HEADED, 1, 40), path="/tag/owls/"),
    "a front page of whole posts": read("<h1>The marsh</h1>" + teasers(HEADED, 3, 40), path="/"),
    "a front page that is only a menu": read(
        "<h1>The marsh</h1><nav>" + teasers('<a href="{url}">Owls</a>') + "</nav>", path="/"
    ),
    "an empty month": read("<h1>May 2019</h1><p>No posts.", path="/2019/05/"),
    "a short table of contents": read("<h1>Birds</h1>" + teasers('<li><a href="{url}">Owl</a>', 3)),
}
ARTICLES = {
    "a long related list": read(ARTICLE + "<h2>Related</h2>" + teasers(HEADED, 8, 4), "Barn owls"),
    "a short one with a related list": read(
        f"<h1>Barn owls</h1><p>{text('birds', 0, 1)}<h2>Related</h2>" + teasers(HEADED, 8), "Barn owls"
    ),
    "teasers above it": read(teasers(HEADED, 4) + ARTICLE, "Barn owls"),
    "a headline that links to itself": read(
        f'<h2><a href="/p/17">Barn owls at dusk</a></h2><p>{text("birds", 0)}'
    ),
    "a link called like it": read(ARTICLE + '<li><a href="/p/1">Barn owls</a>', "Barn owls"),
    "chapters that link away": read(
        "<h1>Best books</h1>" + teasers(HEADED.replace("{url}", "//b.test{url}"))
    ),
    "a forum thread": read(
        "<h1>Owl?</h1>" + teasers('<h4><a href="{url}">ann</a></h4><p>{text}', 6, 9), "Owl?"
    ),
    "its second page": read(ARTICLE, "Barn owls", "/barn-owls/page/2"),
    "a numbered post": read(f"<h1>Owl</h1><p>{text('birds', 0, 1)}", "Owl", "/archives/1234"),
}


@pytest.mark.parametrize("name", LISTINGS)
def test_listing(name):
    assert is_listing(LISTINGS[name])


@pytest.mark.parametrize("name", ARTICLES)
def test_article(name):
    assert not is_listing(ARTICLES[name])


def test_a_listing_is_made_of_its_headlines():
    extras = '<p><a href="/tag/owls/">Everything tagged with owls</a><p><a href="/about">About</a>'
    assert [link.anchor for link in listed_links(read(teasers(HEADED) + extras))] == HEADLINES[:6]


def test_a_page_with_more_chapters_than_linked_headings_is_no_listing():
    chapters = "".join(f"<h2>Chapter {n}</h2><p>{text('birds', n, 2)}" for n in range(5))
    assert not is_listing(read(teasers(HEADED, count=3) + chapters))
