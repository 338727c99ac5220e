"""Does `--exact` find all that a linear scan finds, and nothing else?"""

import json
import random
import re
from collections.abc import Iterable, Sequence
from functools import partial

from .. import BenchError
from ..bench import ZICI_DEFAULT, Bench, progress
from ..corpus import Document
from ..engines import Engines
from ..folding import TABULATED, fold, normalize
from ..rows import Row, Series
from ..scan import Scan

SUBSTRINGS = 1000
LONGEST = 12
# Substrings take turns to cover one of these. Chosen evenly, nearly all would be plain Han.
ANCHORS = [re.compile(kind) for kind in (r"\S", r"[^\w\s]", r"\d", "[A-Za-z]")]


def rows(bench: Bench) -> list[Row]:
    index = bench.index(ZICI_DEFAULT)
    documents = list(bench.corpus)
    texts = substrings(documents, random.Random(bench.seed), SUBSTRINGS)
    progress("fold and scan the corpus")
    simplified = _simplified_forms(bench.engines, documents)
    folded, raw = Scan(documents, partial(fold, simplified=simplified)), Scan(documents, str)

    faults = {"hits missed": 0, "hits added": 0, "unfolded matches missed": 0}
    hits = 0
    for text, answer in zip(
        texts, bench.engines.ask_zici(index, texts, "--exact", "-k", "0"), strict=True
    ):
        ids = [hit["id"] for hit in answer["hits"]]
        expected = folded.find(text)
        hits += len(expected)
        for kind, wrong in zip(faults, differences(ids, expected, raw.find(text)), strict=True):
            faults[kind] += len(wrong)
            if wrong:
                progress(f"{text!r}: {len(wrong)} {kind}, such as {wrong[0]!r}")
    note = f"{len(texts):,} substrings, {hits:,} hits"
    return [
        Row(f"`--exact` against a scan: {kind}", "hits", Series("zici", [count], note), must=0)
        for kind, count in faults.items()
    ]


def differences(ids: list[str], folded: set[str], raw: set[str]) -> list[list[str]]:
    """The ids missed, added (a repeat counts), and missed although they match unfolded."""
    unseen = set(folded)
    added = []
    for found in ids:
        if found in unseen:
            unseen.remove(found)
        else:
            added.append(found)
    return [sorted(unseen), added, sorted(raw.difference(ids))]


def substrings(documents: Sequence[Document], rng: random.Random, count: int) -> list[str]:
    found: list[str] = []
    for attempt in range(100 * count):
        document = rng.choice(documents)
        text = document.title if rng.random() < 0.1 else document.text
        # A corpus may lack a kind: fall back on any character now and then.
        anchor = ANCHORS[len(found) % len(ANCHORS) if attempt % 50 else 0]
        places = [match.start() for match in anchor.finditer(text)]
        if places:
            length = rng.randint(1, LONGEST)
            start = max(0, rng.choice(places) - rng.randrange(length))
            if fold(piece := text[start : start + length], {}):
                found.append(piece)
        if len(found) == count:
            return found
    raise BenchError("the corpus has too little text to sample substrings from")


def _simplified_forms(engines: Engines, documents: Iterable[Document]) -> dict[int, str]:
    """The one thing that the scan takes from zici: what each Han character folds to."""
    characters: set[str] = set()
    for document in documents:
        characters.update(document.title, document.text)
    text = ",".join(sorted(set(TABULATED.findall(normalize(",".join(characters))))))
    path, analyzer = engines.work / "characters.jsonl", engines.work / "characters.toml"
    path.write_text(json.dumps({"text": text + ","}) + "\n", encoding="utf-8")
    # A token for each character, even one that folds to punctuation.
    analyzer.write_text('tokenizer = "unigram"\nkeep = ["[^,]"]\n', encoding="utf-8")
    tokens = engines.run_zici("analyze", "-a", analyzer, "--json", "--input", path).json()
    source = text.encode()
    return {ord(source[t["start"] : t["end"]].decode()): t["text"] for t in tokens["tokens"]}
