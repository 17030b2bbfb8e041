"""CPU time and peak memory of `webgrove bots` on a long log.

A real log is repeated, under new addresses each time, until it has the wanted number of lines.
"""

import lzma
import resource
import subprocess
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

import click


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds access.log.xz."
)
@click.option("--lines", default=1_000_000)
def main(data: Path, lines: int) -> None:
    with lzma.open(data / "access.log.xz", "rt", encoding="utf-8") as file:
        original = list(file)
    repeated = (f"2001:db8:{copy:x}::{line}" for copy in count() for line in original)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as log:
        log.writelines(islice(repeated, lines))
        log.flush()
        command = [sys.executable, "-m", "crawler", "bots", log.name, "--json"]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{lines:,} lines: {usage.ru_utime + usage.ru_stime:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
