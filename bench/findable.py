#!/usr/bin/env python3
"""Count how many strings of some pages' visible text an exact search finds, with default flags.

The strings are drawn, with a fixed seed, from the blocks that `extract --all-text` gives. One counts
as found if the page that it came from is among its hits.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def run(*command: str | Path) -> list[dict[str, Any]]:
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def draw(pages: list[dict[str, Any]], count: int) -> list[tuple[str, str]]:
    """Each string, of 2 to 12 characters with a letter or digit among them, and its page's id."""
    blocks = [(block, page["id"]) for page in pages for block in page["text"].split("\n\n")]
    chance = random.Random(1)
    strings: list[tuple[str, str]] = []
    while len(strings) < count:
        block, page = chance.choice(blocks)
        start = chance.randrange(len(block) + 1)
        string = block[start : start + chance.randint(2, 12)].strip()
        if len(string) >= 2 and any(map(str.isalnum, string)):
            strings.append((string, page))
    return strings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("zici", help="path of the binary")
    parser.add_argument("pages", help="a folder of saved pages")
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args()
    strings = draw(run(args.zici, "extract", "--json", "--all-text", args.pages), args.count)
    with tempfile.TemporaryDirectory() as folder:
        index, queries = Path(folder, "index"), Path(folder, "queries.jsonl")
        lines = (json.dumps({"id": n, "text": string}) for n, (string, _) in enumerate(strings))
        queries.write_text("\n".join(lines))
        run(args.zici, "index", args.pages, "-o", index, "--json")
        flags = ["--exact", "--json", "--no-snippets", "-k", "0"]
        results = run(args.zici, "search", index, "--queries", queries, *flags)
    missed = [
        (string, page)
        for (string, page), result in zip(strings, results, strict=True)
        if page not in {hit["id"] for hit in result["hits"]}
    ]
    for string, page in missed:
        print(f"missed {string!r} in {page}")
    print(f"found {len(strings) - len(missed)} of {len(strings)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
