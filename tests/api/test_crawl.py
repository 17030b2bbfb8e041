"""`crawler.crawl`, from the places that people call it."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import crawler
from classifier.errors import InputError, WebgroveError
from tests.conftest import Crawled, wait_until
from tests.corpus import page


def python(code, *arguments, cwd):
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        cwd=cwd,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_it_can_be_called_again_from_threads_and_from_a_running_loop(run, tmp_path):
    first = run(max_pages=10).result
    assert (first.requests, first.is_spent, first.status.pages) == (10, True, 10)
    assert run().result.requests == 45
    with ThreadPoolExecutor() as pool:
        assert [len(it.listed) for it in pool.map(lambda name: run(db=tmp_path / name), "ab")] == [40, 40]

    async def cell():
        return run(db=tmp_path / "c", hosts=["127.0.0.1"], weights={"title": 6}, method=None)

    with ThreadPoolExecutor() as pool:
        assert len(pool.submit(asyncio.run, cell()).result().listed) == 40


def test_it_prints_nothing_and_leaves_the_program_as_it_was(site, seeds, tmp_path):
    code = """if True:
        import crawler, gc, json, logging, signal, sys, warnings
        def program():
            return signal.getsignal(2), logging.root.handlers[:], gc.get_threshold(), warnings.showwarning
        before = program()
        result = crawler.crawl(json.loads(sys.argv[1]), hosts="127.0.0.1", delay=0)
        assert program() == before and list(result.failed_seeds.values()) == ["HTTP 404"]
        assert [it.category for it in crawler.Directory().classify(sys.argv[2])] == ["Hobbies/Birds"]
    """
    process = python(
        code, json.dumps(seeds | {site.url("/gone"): "Stars"}), site.url("/birds/3"), cwd=tmp_path
    )
    assert (*process.communicate(timeout=100), process.returncode) == ("", "", 0)


def test_ctrl_c_raises_and_the_next_call_goes_on(site, tmp_path):
    release = threading.Event()
    site.add("/", page("birds", links=["/stuck"]))
    site.add(
        "/stuck",
        lambda request: (site.requested.count("/stuck") > 1 or release.wait(60)) and page("birds", 1),
    )
    code = """if True:
        import crawler, sys
        try:
            crawler.crawl(sys.argv[1], hosts="127.0.0.1", delay=0)
        except KeyboardInterrupt:
            print(crawler.crawl(delay=0).status.pages)
    """
    process = python(code, site.url("/"), cwd=tmp_path)
    wait_until(lambda: "/stuck" in site.requested)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=50) == ("2\n", "")
    release.set()


def test_one_crawl_does_not_open_its_private_host_to_another(site, tmp_path):
    port, release = site.origin.rpartition(":")[2], threading.Event()
    site.add("/intranet", lambda request: release.wait(60) and page("money"))
    site.add("/", page("birds", links=[f"http://inside.example.org:{port}/secret"]))
    code = """if True:
        import socket, sys, threading
        real = socket.getaddrinfo
        socket.getaddrinfo = lambda host, *args, **kwargs: real("127.0.0.1", *args, **kwargs)
        import crawler
        from crawler.engine.resolver import scopes
        inside = {"seeds": f"http://inside.example.org:{sys.argv[1]}/intranet", "hosts": "example.org"}
        inside |= {"db": "a.db", "delay": 0}
        threading.Thread(target=crawler.crawl, kwargs=inside, daemon=True).start()
        while not scopes:
            threading.Event().wait(0.01)
        crawler.crawl(f"http://127.0.0.1:{sys.argv[1]}/", hosts="127.0.0.1,example.org", delay=0, min_score=0)
    """
    assert python(code, port, cwd=tmp_path).communicate(timeout=50) == ("", "")
    release.set()
    assert Crawled(tmp_path / "directory.db").reasons == {"/secret": "private address"}
    assert "/secret" not in site.requested


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"max_page": 3}, "no option 'max_page'"), ({"delay": -1}, "delay"), ({"seeds": [7]}, "Seed 1 is 7")],
)
def test_bad_input_is_named_and_makes_no_file(site, tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        crawler.crawl(**{"seeds": site.url(), "hosts": "127.0.0.1", "db": tmp_path / "x.db"} | arguments)
    assert not site.requested and not list(tmp_path.iterdir())


def test_a_component_that_cannot_be_loaded_is_named(run):
    with pytest.raises(WebgroveError, match="nowhere"):
        run(settings={"ITEM_PIPELINES": {"nowhere.Pipeline": 300}})
    assert len(run().listed) == 40
