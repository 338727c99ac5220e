"""Files and web pages to plain text."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import StrPath
from ._source import ReadOptions, open_source, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


def extract(
    paths: StrPath | Iterable[StrPath], *, strict: bool = False, **options: Unpack[ReadOptions]
) -> Iterator[dict[str, Any]]:
    """Yields the id, title, url, text and encoding of each document in some files and folders.

    A document that has a rest or fields also has the keys "rest" and "fields".

    A bad record or unreadable file is skipped with an `InputWarning`, or with `strict` is an error.
    """
    source, is_empty = open_source(paths, options, strict=strict)
    return iter(()) if is_empty else _documents(_native.Reader(source))


def _documents(reader: _native.Reader) -> Iterator[dict[str, Any]]:
    while batch := reader.next_batch():
        documents, warnings = batch
        warn(warnings)
        for id, title, url, text, encoding, rest, fields in documents:
            document = {"id": id, "title": title, "url": url, "text": text, "encoding": encoding}
            if rest:
                document["rest"] = rest
            yield {**document, "fields": json.loads(fields)} if fields else document


def extract_html(
    html: str | bytes, *, all_text: bool = False, charset: str | None = None
) -> dict[str, str]:
    """The title, main text and encoding of a web page that is in memory.

    Bytes may be in any encoding; `charset`, from the HTTP header, is taken as a hint.
    """
    title, text, encoding = _native.extract_html(html, charset, all_text)
    return {"title": title, "text": text, "encoding": encoding}
