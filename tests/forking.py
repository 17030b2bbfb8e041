"""Runs the command line in a process of its own, forked from one that has made the slow imports already."""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from crawler.cli import main

STREAMS = {"stdin": "r", "stdout": "a", "stderr": "a"}
PRELOADED = [
    "aiohttp",
    "crawler.cli",
    "crawler.engine.run",
    "pytest",
    "scipy.cluster.hierarchy",
    "scipy.optimize",
    "scrapy.core.downloader.handlers.http11",
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(PRELOADED)


def _start(arguments, folder, environment, files):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, (name, mode) in enumerate(STREAMS.items()):
        with (files / name).open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.stdin, sys.argv = os.fdopen(0), ["webgrove", *arguments]
    main()


def run_forked(arguments, folder, timeout, input=""):
    with TemporaryDirectory() as name:
        files = Path(name)
        (files / "stdin").write_text(input)
        process = _context.Process(target=_start, args=(arguments, folder, dict(os.environ), files))
        process.start()
        process.join(timeout)
        process.kill()
        process.join()
        output = [(files / stream).read_text() for stream in ("stdout", "stderr")]
        return CompletedProcess(arguments, process.exitcode, *output)
