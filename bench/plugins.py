#!/usr/bin/env python3
"""Print the figures of docs/plugins.md: ranking in SQLite and OpenSearch, and speed in the JVM."""

import argparse
import itertools
import json
import math
import os
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from accuracy import print_table
from driver import opensearch

Record = dict[str, str]
# Takes documents and queries, and gives the ids of each query's best ten.
Ranker = Callable[[list[Record], list[str]], list[list[str]]]

FIELDS = ["title^1.5", "text"]
TUNED = {"similarity": {"default": {"type": "BM25", "k1": 0.9, "b": 0.8}}}


def records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ndcg(folder: Path, rank: Ranker) -> float:
    """As `zici eval retrieval` computes it, but with ties in the engine's order."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for row in (folder / "qrels.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        query, document, grade = row.split("\t")
        if int(grade) > 0:
            grades[query][document] = int(grade)
    texts = {query["_id"]: query["text"] for query in records(folder / "queries.jsonl")}
    results = rank(records(folder / "corpus.jsonl"), [texts[query] for query in grades])

    def dcg(gains: Iterable[int]) -> float:
        return sum(gain / math.log2(2 + i) for i, gain in enumerate(itertools.islice(gains, 10)))

    return mean(
        dcg(known.get(hit, 0) for hit in hits) / dcg(sorted(known.values(), reverse=True))
        for known, hits in zip(grades.values(), results, strict=True)
    )


def print_ranking(data: Path, rankers: dict[str, Ranker]) -> None:
    sets = sorted(path for path in data.glob("retrieval/*") if path.is_dir())
    rows = []
    for name, rank in rankers.items():
        scores = [ndcg(folder, rank) for folder in sets]
        rows.append([name, *(f"{score:.4f}" for score in [*scores, mean(scores)])])
    print_table(["nDCG@10", *(folder.name for folder in sets), "mean"], rows)


def any_trigram(text: str) -> str:
    trigrams = dict.fromkeys(text[i : i + 3] for i in range(max(1, len(text) - 2)))
    return " OR ".join('"' + trigram.replace('"', '""') + '"' for trigram in trigrams)


def in_sqlite(tokenizer: str, documents: list[Record], queries: list[str]) -> list[list[str]]:
    import zici.sqlite

    db = zici.sqlite.load(sqlite3.connect(":memory:"))
    db.create_function("any_trigram", 1, any_trigram)
    db.execute(f"CREATE VIRTUAL TABLE t USING fts5(title, text, tokenize = '{tokenizer}')")
    db.executemany("INSERT INTO t VALUES (:title, :text)", documents)
    function = "any_trigram" if tokenizer == "trigram" else "zici_query"
    sql = f"SELECT rowid FROM t WHERE t MATCH {function}(?) ORDER BY rank LIMIT 10"
    return [[documents[row - 1]["_id"] for (row,) in db.execute(sql, [text])] for text in queries]


def in_opensearch(
    node: opensearch.Node,
    analyzer: str,
    settings: dict[str, Any],
    documents: list[Record],
    queries: list[str],
) -> list[list[str]]:
    field = {"type": "text", "analyzer": analyzer}
    mappings = {"properties": {"title": field, "text": field}}
    node.call("PUT", "/t", {"settings": settings, "mappings": mappings})
    actions = (
        [{"index": {"_id": each["_id"]}}, {"title": each["title"], "text": each["text"]}]
        for each in documents
    )
    node.call_with_lines("/t/_bulk?refresh", itertools.chain.from_iterable(actions))
    results = []
    for first in range(0, len(queries), 100):
        searches = (
            [
                {},
                {"query": {"combined_fields": {"query": text, "fields": FIELDS}}, "_source": False},
            ]
            for text in queries[first : first + 100]
        )
        path = "/t/_msearch?max_concurrent_searches=1"
        answers = node.call_with_lines(path, itertools.chain.from_iterable(searches))["responses"]
        results += [[hit["_id"] for hit in answer["hits"]["hits"]] for answer in answers]
    node.call("DELETE", "/t")
    return results


def time_jvm(corpus: Path, jar: Path, lucene: Path) -> None:
    """A heap of fixed size, touched at the start, leaves only native memory to grow."""
    with corpus.open(encoding="utf-8") as lines, tempfile.NamedTemporaryFile() as texts:
        documents = map(json.loads, itertools.islice(lines, 10_000))
        texts.write("\0".join(document["text"] for document in documents).encode())
        texts.flush()
        java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
        flags = [
            "-Xms512m",
            "-Xmx512m",
            "-XX:+AlwaysPreTouch",
            "--enable-native-access=ALL-UNNAMED",
        ]
        source = Path(__file__).with_name("PluginSpeed.java")
        subprocess.run([java, *flags, "-cp", f"{jar}:{lucene}/*", source, texts.name], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    engines = parser.add_subparsers(dest="engine", required=True)
    for engine, names in {
        "sqlite": ["data"],
        "opensearch": ["data", "home", "zip"],
        "jvm": ["corpus", "jar", "lucene"],
    }.items():
        subparser = engines.add_parser(engine)
        for name in names:
            subparser.add_argument(name, type=Path)
        if engine != "jvm":
            subparser.add_argument("analyzers", nargs="+", help="the engine's names for them")
    args = parser.parse_args()
    if args.engine == "sqlite":
        print_ranking(args.data, {f"`{name}`": partial(in_sqlite, name) for name in args.analyzers})
    elif args.engine == "opensearch":
        with opensearch.running(args.home, args.zip) as node:
            rankers: dict[str, Ranker] = {
                f"`{analyzer}`{label}": partial(in_opensearch, node, analyzer, settings)
                for analyzer in args.analyzers
                for label, settings in [(", k1 0.9, b 0.8", TUNED), ("", {})]
            }
            print_ranking(args.data, rankers)
    else:
        time_jvm(args.corpus, args.jar, args.lucene)


if __name__ == "__main__":
    main()
