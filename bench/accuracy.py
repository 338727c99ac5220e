#!/usr/bin/env python3
"""Print the tables of docs/comparison.md, in Markdown, from a folder of public data.

The folder holds retrieval/NAME/ in BEIR's layout, segmentation/icwb2/ and segmentation/ud/.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

RANKERS = {
    "`hybrid`": "-a hybrid",
    "`unigram`": "-a unigram",
    "`cjk`": "-a cjk",
    "`cjk`, k1 1.2, b 0.75": "-a cjk --k1 1.2 --b 0.75",
    "`words`": "-a words",
    "`jieba`": "-a jieba",
    "`jieba-search`": "-a jieba-search",
    "`whitespace`": "-a whitespace",
}
BUILT_IN = "hybrid,unigram,cjk,words,jieba,jieba-search,whitespace"
ABLATIONS = [
    "--pair-weight 0",
    "--pair-weight 1",
    "--title-weight 1",
    "--word-weight 1",
    "--question-weight 1",
    "--k1 1.2 --b 0.75",
]
BAKEOFF = {"PKU": "pku_test", "MSR": "msr_test", "CityU": "cityu_test", "AS": "as_testing"}
TREEBANKS = {"GSDSimp": "zh_gsdsimp-ud-test.conllu", "GSD": "zh_gsd-ud-test.conllu"}


def answers(zici: str, *args: str | Path) -> list[dict[str, Any]]:
    done = subprocess.run([zici, *args, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    return [json.loads(line) for line in done.stdout.splitlines()]


def evaluate(zici: str, *args: str | Path) -> dict[str, Any]:
    return answers(zici, "eval", *args)[0]


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] + ["---:"] * (len(header) - 1), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def ranking(zici: str, sets: list[Path], title: str, settings: dict[str, str]) -> None:
    rows = []
    for name, flags in settings.items():
        scores = [evaluate(zici, "retrieval", s, *flags.split())["ndcg@10"] for s in sets]
        rows.append([name, *(f"{score:.4f}" for score in [*scores, mean(scores)])])
    print_table([title, *(s.name for s in sets), "mean"], rows)


def without_labels(zici: str, sets: list[Path], scratch: Path) -> None:
    """What `compare` recommends from each corpus alone, and how often a title finds itself."""
    verdicts, known_items = ["`compare` recommends"], ["own title first"]
    for corpus in (folder / "corpus.jsonl" for folder in sets):
        [report] = answers(zici, "compare", corpus, "-a", BUILT_IN)
        verdicts.append(f"`{report['verdict']['recommended']}`")
        titles = [title for it in answers(zici, "extract", corpus) if (title := it["title"])]
        if not titles:
            known_items.append("-")
            continue
        queries = scratch / "titles.json"
        queries.write_text(json.dumps(titles))
        results = answers(zici, "search", corpus, "--queries", queries, "-k", "1")
        firsts = [result["hits"][0]["title"] if result["hits"] else None for result in results]
        found = sum(first == title for first, title in zip(firsts, titles, strict=True))
        known_items.append(f"{found:,} of {len(titles):,}")
    print_table(["With no labels", *(s.name for s in sets)], [verdicts, known_items])


def segmentation(zici: str, folder: Path, unfolded: Path) -> None:
    bakeoff = folder / "icwb2"
    golds = {name: bakeoff / f"{stem}_gold.utf8" for name, stem in BAKEOFF.items()}
    golds |= {name: folder / "ud" / file for name, file in TREEBANKS.items()}

    def f1(name: str, *args: str | Path) -> str:
        return f"{evaluate(zici, 'segmentation', golds[name], *args)['f1']:.3f}"

    def maxmatch(name: str) -> str:
        words = bakeoff / f"{name.lower()}_training_words.utf8"
        return f1(name, "-a", "maxmatch", "--user-dict", words) if name in BAKEOFF else "-"

    rows = [
        ["`jieba`", *(f1(name, "-a", "jieba") for name in golds)],
        ["`jieba`, folds off", *(f1(name, "-a", unfolded) for name in golds)],
        ["`maxmatch`, training words", *map(maxmatch, golds)],
    ]
    print_table(["F1", *golds], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--zici", default="zici", help="the binary to run")
    args = parser.parse_args()
    sets = sorted(path for path in args.data.glob("retrieval/*") if path.is_dir())
    if not sets:
        parser.error(f"{args.data} has no retrieval/NAME/ folders")
    ranking(args.zici, sets, "nDCG@10", RANKERS)
    ranking(args.zici, sets, "`hybrid` with", {f"`{flags}`": flags for flags in ABLATIONS})
    with tempfile.TemporaryDirectory() as scratch:
        without_labels(args.zici, sets, Path(scratch))
        unfolded = Path(scratch, "unfolded.toml")
        unfolded.write_text('tokenizer = "jieba"\nfolds = { all = false }\n')
        segmentation(args.zici, args.data / "segmentation", unfolded)


if __name__ == "__main__":
    main()
