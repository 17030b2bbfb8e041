"""A quick server for every address of 127.0.0.0/8 (Linux only), and crawls of it in other processes."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path


class Server:
    """`answer` maps a host and a path to HTML. `log` holds the time, host and path of each page request."""

    def __init__(self, answer, latency=0.0):
        self.answer, self.latency, self.log = answer, latency, []
        self._socket = socket.socket()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        self._socket.bind(("", 0))
        self.port = self._socket.getsockname()[1]
        threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True).start()

    async def _serve(self):
        server = await asyncio.start_server(self._talk, sock=self._socket, backlog=1024)
        await server.serve_forever()

    async def _talk(self, reader, writer):
        host = writer.get_extra_info("sockname")[0]
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                html = None
                if path != "/robots.txt":
                    self.log.append((time.monotonic(), host, path))
                    html = self.answer(host, path)
                if self.latency:
                    await asyncio.sleep(self.latency)
                body = (html or "").encode()
                head = f"HTTP/1.1 {200 if html else 404} X\r\nContent-Length: {len(body)}\r\n"
                writer.write(f"{head}Content-Type: text/html; charset=utf-8\r\n\r\n".encode() + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


def start_crawl(folder: Path, seeds, hosts, *options):
    """`seeds` are pairs of URL and category."""
    file = folder / "seeds.csv"
    if not file.exists():
        file.write_text("url,category\n" + "".join(f'{url},"{category}"\n' for url, category in seeds))
    command = [sys.executable, "-m", "crawler", "crawl", file, "--hosts", ",".join(hosts), *map(str, options)]
    with (folder / "crawl.log").open("a") as log:
        return subprocess.Popen(command, cwd=folder, stderr=log)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def finish(process):
    """Wait, and return the CPU seconds and the peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"The crawl ended with status {process.returncode}.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
