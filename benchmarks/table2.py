"""Score the rows of TIMBERT's Table 2 that `spacy project run table2` trained, as Markdown.

python benchmarks/table2.py runs/full/table2/minilm runs/full/corpus/semeval/test.spacy
"""

import argparse
from pathlib import Path

import spacy
from spacy.training import Corpus

import spacy_geo
from spacy_geo.training.export import export_toponym

ROWS = [
    "pruned-10", "pruned-20", "conll-orthography", "orthography",
    "plain", "part-of-speech", "no-punctuation", "no-stop-words",
]  # fmt: skip
SCORES = [
    "strict_micro_p", "strict_micro_r", "strict_micro_f",
    "strict_macro_f", "overlap_micro_f", "overlap_macro_f",
]  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--rows", nargs="+", default=ROWS)
    parser.add_argument("--int8", action="store_true", help="score exports, which is quicker")
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    print("| row |", " | ".join(SCORES), "|")
    for row in args.rows:
        cells = ["not run"]
        if (model := args.folder / row / "model-last").exists():
            nlp = spacy_geo.load(model)
            if args.int8:
                export_toponym(nlp)
            scores = nlp.evaluate(Corpus(args.corpus)(nlp))
            cells = [f"{100 * scores[f'toponym_{name}']:.1f}" for name in SCORES]
        print(f"| {row} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
