import re
from pathlib import Path


def test_example_in_the_docs_works():
    text = (Path(__file__).parents[2] / "docs/library.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
