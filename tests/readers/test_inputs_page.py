import re

from spacy_geo.readers.inputs import READERS


def test_the_example_prints_what_the_page_says(root, capsys):
    page = (root / "docs/inputs.md").read_text("utf-8")
    ((code, output),) = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == output
    assert all(f"`{name}`" in page for name in READERS)
