import ast
from pathlib import Path

import spacy_geo

# A module may import from its own layer and from those before it.
LAYERS = [
    {"", "place", "geodesy", "words", "tables", "cities", "defaults"},
    {"gazetteer"},
    {"extensions", "annotations", "tokenizer"},
    {"ml"},
    {"pipeline"},
    {"readers", "writers"},
    {"training"},
    {"factories"},
    {"genbank"},
    {"batch"},
    {"cli", "__main__"},
]


def layer(parts):
    name = parts[0] if parts and parts[0] != "__init__" else ""
    return next(i for i, names in enumerate(LAYERS) if name in names)


def test_imports_point_one_way():
    package = Path(spacy_geo.__file__).parent
    for path in package.rglob("*.py"):
        parts = path.relative_to(package).with_suffix("").parts
        if parts == ("__init__",):  # it offers what the layers make, and imports them on demand
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                target = [*parts[: -node.level], *(node.module or "").split(".")]
                assert layer(target) <= layer(parts), f"{path}, line {node.lineno}"
