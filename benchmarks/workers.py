"""Two workers against one crawl on its own: pages a second, requests to find a topic, and Redis's cost.

python -m benchmarks.workers --data DATA
"""

import argparse
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from statistics import geometric_mean

import redis

from benchmarks import scale, webs
from benchmarks.focus.goals import Goal
from benchmarks.loopback import Server, finish, start_crawl

PAGES, TOPIC_BUDGET = 6000, 600
HOSTS = [f"127.0.0.{number}" for number in range(1, 9)]


@contextmanager
def redis_server():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--appendonly", "yes"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            time.sleep(0.5)
            try:
                yield f"redis://127.0.0.1:{port}"
            finally:
                process.kill()


def run(workers, url, seeds, hosts, pages):
    """Crawl with so many workers, and return their CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--delay", 0, "--growth", 0, "--max-pages", pages]
        teams = [
            ["--db", f"{n}.db", "--redis", url, "--worker", f"{n}/{workers}"] for n in range(1, workers + 1)
        ]
        started = [
            start_crawl(Path(folder), seeds, hosts, *options, *it) for it in (teams if workers > 1 else [[]])
        ]
        return sum(finish(process)[0] for process in started)


def rates(url):
    for workers in (1, 2):
        web = scale.Web(hosts=scale.HOSTS[:200])
        cpu = run(workers, url, web.seeds, web.hosts, PAGES)
        steady = web.server.log[PAGES // 10 :]
        rate = len(steady) / (steady[-1][0] - steady[0][0])
        print(f"{workers}: {rate:.0f} pages/s, {1000 * cpu / PAGES:.1f} ms CPU a page", flush=True)
    info = redis.Redis.from_url(url).info("everything")
    cpu = 1000 * (info["used_cpu_sys"] + info["used_cpu_user"]) / PAGES
    print(f"Redis, a page: {cpu:.2f} ms CPU, {info['total_net_input_bytes'] / PAGES:,.0f} bytes in")
    print(f"Redis's peak memory: {info['used_memory_peak_human']}", flush=True)


def requests(url, data):
    server = Server(None)
    web, tasks = webs.wikipedia(data, webs.MAIN_TOPICS, origin=lambda n: f"http://{HOSTS[n]}:{server.port}")
    server.answer = lambda host, path: web.html(f"http://{host}:{server.port}{path}")
    wanted = [task.relevant & web.reachable(task.examples) for task in tasks]
    for workers in (1, 2):
        costs = []
        for task, its in zip(tasks, wanted, strict=True):
            server.log.clear()
            run(workers, url, task.examples.items(), HOSTS, TOPIC_BUDGET)
            order = [web.find(f"http://{host}:{server.port}{path}") for _, host, path in server.log]
            costs.append(Goal(web, task, its, ceil(0.75 * len(its))).cost(order))
        print(f"{workers}: {geometric_mean(costs):.0f} requests to find 75% of a topic {costs}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, help="without it, only the rates are measured")
    data = parser.parse_args().data
    with redis_server() as address:
        rates(address)
        if data:
            requests(address, data)
