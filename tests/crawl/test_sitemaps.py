import gzip
import json

from tests.corpus import add_section, page, title

XML = {"Content-Type": "application/xml"}


def orphans(site, topic, numbers):
    """Pages that no other links to, with their titles in their addresses."""
    paths = [f"/{title(topic, n).replace(' ', '-')}-{n}" for n in numbers]
    for number, path in zip(numbers, paths, strict=True):
        site.add(path, page(topic, number))
    return paths


def add_sitemap(site, paths):
    urls = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in paths)
    site.add("/robots.txt", f"Sitemap: {site.url('/index.xml')}\nUser-agent: *\nDisallow: /private")
    site.add(
        "/index.xml", "<sitemapindex><sitemap><loc>/1.xml.gz</loc></sitemap></sitemapindex>", headers=XML
    )
    packed = gzip.compress(f"<urlset>{urls}</urlset>".encode())
    site.add("/1.xml.gz", packed, headers={"Content-Type": "application/gzip"})


def add_feed(site, paths):
    items = "".join(f"<item><title>Owl nest</title><link>{site.url(path)}</link></item>" for path in paths)
    site.redirect("/feed", "/posts.rss")
    site.add("/posts.rss", f"<rss><channel>{items}</channel></rss>", headers=XML)


def examples(site):
    feed = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    for number in range(4):
        site.add(f"/{number}", page("birds", number, [("/feed", "Subscribe")], head=feed))
    return [(site.url(f"/{number}"), "Birds") for number in range(4)]


def test_a_sitemap_is_read_only_where_a_site_pays_and_its_best_names_go_first(sites, crawl):
    site, other = sites(), sites()
    birds, money = orphans(site, "birds", range(10, 20)), orphans(site, "money", range(60))
    add_sitemap(site, [*money, "/private/owl-nest", *birds])
    add_sitemap(other, orphans(other, "money", range(5)))
    add_section(other, "money", 6)
    crawled = crawl([*examples(site), (other.url("/money/0"), "")], "--max-pages", 32, "--growth", 0)
    assert set(birds) <= set(crawled.listed)
    assert "/private/owl-nest" not in site.requested
    assert "/index.xml" not in other.requested


def test_a_refresh_reads_sitemaps_and_feeds_again(site, crawl, webgrove):
    mapped, fed = orphans(site, "birds", [10, 11]), orphans(site, "birds", [12, 13])
    add_sitemap(site, mapped[:1])
    add_feed(site, fed[:1])
    seeds = examples(site)
    assert {mapped[0], fed[0]} <= set(crawl(seeds).listed)
    add_sitemap(site, mapped)
    add_feed(site, fed)
    found = map(json.loads, webgrove("refresh", "--delay=0", "--json").stdout.splitlines())
    assert {it["url"] for it in found if it["status"] != "unchanged"} == {
        site.url(mapped[1]),
        site.url(fed[1]),
    }
    assert {*mapped, *fed} <= set(crawl(seeds).listed)
    assert "/posts.rss" in webgrove("explain", site.url(fed[1])).stdout
