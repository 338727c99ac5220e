"""One real node for all the tests. `plugins/test` builds the plugin and sets the variables."""

import itertools
import os
from pathlib import Path

import pytest

from driver import opensearch


@pytest.fixture(scope="session")
def node():
    home, plugin = (Path(os.environ[name]) for name in ["OPENSEARCH_HOME", "ZICI_PLUGIN"])
    with opensearch.running(home, plugin) as running:
        yield running


@pytest.fixture
def index(node):
    """Makes the index `t`, whose field `body` holds the texts under ids from 0."""

    def make(field, texts=(), analysis=None):
        settings = {"analysis": analysis or {}, "analyze.max_token_count": 1_000_000}
        mappings = {"properties": {"body": {"type": "text", **field}}}
        node.call("PUT", "/t", {"settings": settings, "mappings": mappings})
        lines = [[{"index": {"_id": number}}, {"body": text}] for number, text in enumerate(texts)]
        if lines:
            node.call_with_lines("/t/_bulk?refresh", itertools.chain.from_iterable(lines))

    yield make
    node.call("DELETE", "/t?ignore_unavailable=true")
