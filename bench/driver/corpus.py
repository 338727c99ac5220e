"""Reads the corpus, and gives every engine one file that they all read alike."""

import codecs
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from . import BenchError


class Document(NamedTuple):
    id: str
    title: str
    text: str


@dataclass(frozen=True)
class Corpus:
    path: Path
    documents: int

    def __iter__(self) -> Iterator[Document]:
        return (document for document, _ in _read(self.path) if document)

    @property
    def bytes(self) -> int:
        return self.path.stat().st_size

    def repeated(self, times: int, path: Path) -> "Corpus":
        """Writes `times` copies to `path`, with ids made distinct."""
        copies = (d._replace(id=f"{copy}/{d.id}") for copy in range(times) for d in self)
        return _write(copies, path)

    def with_fields(self, seed: int, path: Path) -> "Corpus":
        """Writes a copy to `path` in which each record has a random source, date and price."""
        chance = random.Random(seed)
        sources = [f"来源{number}" for number in range(1, 21)]
        shares = [1 / number for number in range(1, 21)]
        start, end = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (2015, 2025))

        def fields() -> dict[str, Any]:
            date = datetime.fromtimestamp(chance.randrange(start, end), UTC)
            return {
                "source": chance.choices(sources, shares)[0],
                "date": f"{date:%Y-%m-%dT%H:%M:%SZ}",
                "price": round(chance.lognormvariate(4, 1), 2),
            }

        return _write(iter(self), path, fields)


def prepare(path: Path, spare: Path) -> Corpus:
    """The file itself if it has plain records with distinct ids, or else a clean copy at `spare`.

    The peers need an id and a `text` on every line, and keep both documents where zici would
    replace one by id.
    """
    ids: set[str] = set()
    usable = True
    for document, plain in _read(path):
        usable &= plain
        if document:
            usable &= document.id not in ids
            ids.add(document.id)
    if not ids:
        raise BenchError(f"{path} has no documents")
    if usable:
        return Corpus(path, len(ids))
    documents = (document for document, _ in _read(path) if document)
    return _write((d._replace(id=str(n)) for n, d in enumerate(documents, 1)), spare)


def _read(path: Path) -> Iterator[tuple[Document | None, bool]]:
    """Each line's document, and whether the peers can read the line as it is."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            content = line.removeprefix(codecs.BOM_UTF8)
            if not content.strip():
                yield None, False
                continue
            try:
                document, plain = _parse(json.loads(content.decode()))
            except (TypeError, ValueError) as error:
                raise BenchError(
                    f"{path}:{number}: {error}; the corpus must be uncompressed JSON Lines in "
                    "UTF-8, which `zici extract --json` writes"
                ) from error
            yield document, plain and content == line


def _parse(record: Any) -> tuple[Document, bool]:
    if not isinstance(record, dict):
        raise TypeError("not a JSON object")
    texts = (record.get(name) for name in ("text", "content", "body"))
    text = next((text for text in texts if isinstance(text, str)), None)
    if text is None:
        raise ValueError("no `text`, `content` or `body` string")
    ids = [record[name] for name in ("id", "_id") if name in record]
    title = record.get("title") or ""
    plain = (
        len(ids) == 1
        and isinstance(ids[0], str)
        and ids[0] != ""
        and isinstance(record.get("title", ""), str)
        and record.get("text") == text
    )
    return Document(str(ids[0]) if ids else "", str(title), text), plain


def _write(
    documents: Iterator[Document], path: Path, fields: Callable[[], dict[str, Any]] = dict
) -> Corpus:
    count = 0
    with path.open("w", encoding="utf-8", errors="replace") as out:
        for document in documents:
            out.write(json.dumps(document._asdict() | fields(), ensure_ascii=False) + "\n")
            count += 1
    return Corpus(path, count)
