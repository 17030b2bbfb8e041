"""The demo's site: articles in sections, with the menu, footer and robots.txt of a real one."""

import threading
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

RELATED = 3

_LAYOUT = """<!doctype html><html lang="en"><title>{title}</title>
<nav><a href="/">Home</a> {menu} <a href="/members">Members</a></nav>
<main><h1>{title}</h1>{content}</main>
<footer>The village magazine. This site uses no cookies.</footer></html>"""


def site_pages() -> dict[str, str]:
    sections = tomllib.loads(files(__package__).joinpath("articles.toml").read_text("utf-8"))
    menu = " ".join(f'<a href="/{key}/">{section["title"]}</a>' for key, section in sections.items())
    contents = {"/": ("The village magazine", "")}
    for key, section in sections.items():
        paths = {name: f"/{key}/{name.lower().replace(' ', '-')}" for name in section["articles"]}
        links = [f'<li><a href="{path}">{name}</a>' for name, path in paths.items()]
        contents[f"/{key}/"] = section["title"], f"<ul>{''.join(links)}</ul>"
        for number, (name, text) in enumerate(section["articles"].items(), start=1):
            paragraph = section["paragraph"].format(name=name.lower())
            related = "".join((links * 2)[number : number + RELATED])
            contents[paths[name]] = name, f"<p>{text}<p>{paragraph}<aside><ul>{related}</ul></aside>"
    pages = {
        path: _LAYOUT.format(title=title, menu=menu, content=it) for path, (title, it) in contents.items()
    }
    return pages | {"/robots.txt": "User-agent: *\nDisallow: /members\n"}


@contextmanager
def served_site(port: int = 0) -> Iterator[str]:
    """Serve the site on a loopback port, by default a free one, and give its origin."""
    pages = site_pages()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, format: str, *args: object) -> None:
            """The crawl reports its own progress."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
