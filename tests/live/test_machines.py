"""Users' own machines and networks."""

import json
import os
import re
import shutil
import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing
from datetime import datetime

import pytest
import trustme

import crawler
from classifier.errors import TableUnavailableError
from crawler.frontier.scope import is_private, resolves_privately
from crawler.store.database import StoreError, open_database
from tests.conftest import COMMAND, QUIET_CHROMIUM, Crawled, crawl_with_stub, wait_until
from tests.corpus import add_section, page


@pytest.fixture
def secure(sites, tmp_path, monkeypatch):
    """Makes https sites under an authority that only the system's roots have."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "roots.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots.pem"))

    def make(name=None, whole_chain=True, **options):
        host = f"127.0.0.{len(sites.made) + 1}"
        issued = authority.create_child_ca().issue_cert(name or host, **options)
        chain = issued.cert_chain_pems if whole_chain else issued.cert_chain_pems[:1]
        (pem := tmp_path / f"{host}.pem").write_bytes(
            b"".join(it.bytes() for it in [issued.private_key_pem, *chain])
        )
        (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(pem)
        site = sites(tls=context)
        site.add("/", page("birds", host))
        return site

    return make


def test_https_and_what_is_wrong_with_a_certificate(secure, crawl):
    good = secure()
    bad = {
        "intermediate certificate": secure(whole_chain=False),
        "for another host": secure("other.test"),
        "has expired": secure(not_before=datetime(2020, 1, 1), not_after=datetime(2020, 2, 1)),
    }
    crawled = crawl([(site.url("/"), "Birds") for site in [good, *bad.values()]])
    assert crawled.query("select url from pages") == [(good.url("/"),)]
    for cause, site in bad.items():
        assert re.search(f"{site.url('/')}: TLS failed.*{cause}", crawled.stderr) and not site.requested


def test_certifi_serves_where_the_system_has_no_roots_and_is_loaded_once(
    secure, sites, tmp_path, monkeypatch
):
    seeds, loads = [secure().url("/") for _ in range(3)], []
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    monkeypatch.setattr("certifi.where", lambda: loads.append(1) or str(tmp_path / "roots.pem"))
    result = crawler.crawl(seeds, hosts=[site.host for site in sites.made], delay=0, db=tmp_path / "x.db")
    assert (result.status.pages, len(loads)) == (3, 1)


def test_a_cookie_starts_no_other_traffic_and_a_missing_contact_is_told_once(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TLDEXTRACT_CACHE", str(tmp_path / "cache"))
    site.add("/", page("birds"), headers={"Set-Cookie": "a=1; Domain=ours.test"})
    seed = site.url("/").replace(site.host, "www.ours.test")
    looked_up, crawled = crawl_with_stub(tmp_path, seed, "--hosts", "ours.test")
    assert looked_up == {"www.ours.test"} and "--contact" in crawled.stderr
    assert "--contact" not in crawl_with_stub(tmp_path, seed)[1].stderr


def test_the_contact_is_remembered_for_refresh(site, crawl, webgrove):
    site.add("/", page("birds"))
    crawl(site.url("/"), "--contact", "mailto:me@library.test")
    webgrove("refresh", "--delay", 0)
    assert len(site.headers) == 4 and all("me@library.test" in it["User-Agent"] for it in site.headers)


@pytest.fixture
def proxy(tmp_path):
    if not (program := shutil.which("tinyproxy")):
        pytest.skip("there is no tinyproxy on PATH")
    with socket.create_server(("127.0.0.9", 0)) as free:
        address = free.getsockname()
    (tmp_path / "proxy.conf").write_text(f"Listen {address[0]}\nPort {address[1]}\nBasicAuth me sesame\n")
    with (tmp_path / "proxy.log").open("w") as log:
        process = subprocess.Popen([program, "-d", "-c", tmp_path / "proxy.conf"], stdout=log, stderr=log)

    def is_up():
        with socket.socket() as probe:
            return probe.connect_ex(address) == 0

    wait_until(is_up)
    yield "http://me:sesame@{}:{}".format(*address)
    process.kill()


def test_everything_goes_through_the_proxy_and_the_guard_holds(sites, secure, proxy, tmp_path):
    plain, tls = sites(), secure()
    inside = plain.url("/secret").replace(plain.host, "inside.example.org")
    plain.add("/", page("birds", links=[tls.url("/"), inside]))
    options = plain.url("/"), "--hosts", f"{plain.host},{tls.host},example.org", "--min-score", 0
    crawled = crawl_with_stub(tmp_path, *options, "--proxy", proxy)[1]
    assert len(crawled.query("select * from pages")) == 2 and crawled.reasons["/secret"] == "private address"
    assert all("tinyproxy" in headers["Via"] for headers in plain.headers)
    log = (tmp_path / "proxy.log").read_text()
    assert f"CONNECT {tls.host}" in log and "inside" not in log
    assert b"sesame" not in crawled.db.read_bytes() and "sesame" not in crawled.stderr


def test_the_error_points_to_the_proxy(site, crawl):
    site.close()
    assert "--proxy" in crawl(site.url("/"), status=1).stderr
    assert "the proxy cannot be reached" in crawl(site.url("/"), "--proxy", site.origin, status=1).stderr


def test_names_that_a_vpn_maps_to_its_own_range_are_public():
    assert (
        not resolves_privately("198.18.0.7") and resolves_privately("10.0.0.7") and is_private("198.18.0.7")
    )


def test_a_table_that_could_not_be_had_is_tried_again(site, table, tmp_path, monkeypatch):
    def offline(name):
        raise TableUnavailableError("No answer.")

    def crawl():
        crawler.crawl(site.url("/birds/0"), hosts=site.host, delay=0, db=tmp_path / "x.db")
        return Crawled(tmp_path / "x.db").query("select value from settings where name = 'table'")

    add_section(site, "birds", 4)
    monkeypatch.delenv("WEBGROVE_TABLE")
    with monkeypatch.context() as patch:
        patch.setattr(
            "classifier.tables.open_table", lambda name: offline(name) if name == "english" else None
        )
        assert crawl() == []
    assert crawl() == [('"english"',)]


def test_output_under_a_legacy_code_page(site, crawl, webgrove):
    site.add("/", page("birds"))
    crawl([(site.url("/"), "Sovy/猫头鹰")])
    assert "Sovy" in webgrove("tree", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "猫头鹰" in webgrove("tree", env=os.environ | plain).stdout


@pytest.mark.parametrize("is_deleted", [False, True], ids=["demo again", "deleted first"])
def test_replacing_the_file_while_it_is_served_damages_nothing(site, webgrove, tmp_path, is_deleted):
    webgrove("demo")
    command = [*COMMAND, "serve", "--db", "demo.db", "--port", "0"]
    demo = Crawled(tmp_path / "demo.db")
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            for _ in range(2):
                wait_until(lambda: demo.query("select count(*) from searchable")[0][0] > 20)
                if is_deleted:
                    demo.db.unlink()
                webgrove("demo")
                assert demo.query("pragma integrity_check") == [("ok",)] and len(demo.listed) > 20
        finally:
            server.terminate()


def test_a_damaged_file_is_not_called_intact(site, crawl):
    add_section(site, "birds", 5)
    path = crawl(site.url("/birds/0")).db
    with closing(sqlite3.connect(path)) as db:
        (root,) = db.execute("select rootpage from sqlite_master where name = 'pages'").fetchone()
    with path.open("r+b") as file:
        file.seek((root - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(StoreError, match="is damaged") as caught, open_database(path) as db:
        db.execute("select * from pages").fetchall()
    assert "intact" not in str(caught.value)


def test_a_history_that_chromium_wrote_shows_no_token(site, webgrove, tmp_path):
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    site.add("/owls", page("birds").replace("<title>", "<title>Barn owls "))
    site.add("/reset?token=s3cret", "<script>document.title = location.href</script><p>Done")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", executable_path=program, args=QUIET_CHROMIUM
        )
        for path in ("/owls", "/reset?token=s3cret", "/owls"):
            browser.pages[0].goto(site.url(path))
            browser.pages[0].wait_for_timeout(200)
        browser.close()
    done = webgrove("history", "profile/Default/History", "--html", "report.html", "--pages", "--json")
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == 2
    report = (tmp_path / "report.html").read_text()
    assert "Barn owls" in report and site.host in report and "s3cret" not in report
