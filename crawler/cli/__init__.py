"""The `webgrove` command: finds its subcommands, and turns errors into exit statuses."""

import os
import pkgutil
from importlib import import_module

import click

from classifier.errors import InputError, WebgroveError
from crawler.cli import commands
from crawler.cli.console import say, say_messages, write_any_text

LARGE_MATRICES = ("train", "evaluate")  # the commands that gain from more than one thread


class Webgrove(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has left
        except (WebgroveError, OSError) as error:
            ctx.exit(report(error))


def report(error: Exception) -> int:
    """Tell the user what went wrong, and return the exit status for it."""
    say(f"Error: {error}")
    return 2 if isinstance(error, InputError) else 1


@click.group(cls=Webgrove, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="webgrove")
@click.pass_context
def webgrove(context: click.Context) -> None:
    """Turn a few example URLs into a web directory. Try `webgrove demo` first."""
    if context.invoked_subcommand not in LARGE_MATRICES:
        # Read when numpy is imported. On a busy machine, threads that wait for each other cost far more.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    write_any_text()
    say_messages()
    for found in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        for command in getattr(import_module(found.name), "COMMANDS", ()):
            webgrove.add_command(command)
    webgrove(prog_name="webgrove")
