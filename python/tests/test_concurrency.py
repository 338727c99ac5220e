"""Threads, processes and Ctrl+C. Nothing here waits for a length of time, except to give up."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import zici

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="uses fork, signals and named pipes"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning"),
]

PATIENCE = 120
DOCUMENTS = [{"id": number, "text": f"型号KX{number}4800B，北京城"} for number in range(1000)]


def use_threads(index: zici.Index) -> tuple[int, list[list[str]], int, int]:
    """One of each kind of call that hands work to other threads."""
    return (
        len(index.search("4800", exact=True, k=0)),
        zici.lcut_batch(["明天放晴"]),
        zici.compare(DOCUMENTS[:50], ["cjk"], queries=["北京"])["analyzers"][0]["tokens"],
        len(zici.Index.build(f"index-{os.getpid()}", DOCUMENTS[:5])),
    )


def test_a_forked_process_works_after_its_parent_has_used_threads() -> None:
    index = zici.Index.build("index", DOCUMENTS)
    expected = use_threads(index)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(use_threads, [index] * 2).get(PATIENCE) == [expected] * 2


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_analyzers_tokens_and_errors_cross_between_processes(method: str) -> None:
    analyzer = zici.Analyzer("jieba", user_dict=["杭研大厦"])
    with multiprocessing.get_context(method).Pool(1) as pool:
        tokens = pool.apply_async(analyzer.tokens, ["杭研大厦"]).get(PATIENCE)
        assert tokens == [zici.Token("杭研大厦", 0, 4, 0)]
        with pytest.raises(zici.Error, match="is not an index"):
            pool.apply_async(zici.Index, ["missing"]).get(PATIENCE)


def test_a_process_forked_during_a_write_does_not_keep_the_lock() -> None:
    def documents() -> Iterator[dict[str, Any]]:
        for number in itertools.count():
            yield {"id": number, "text": "北京"}
            if Path("index/zici.index").exists():
                pools.enter_context(multiprocessing.get_context("fork").Pool(1))
                return

    with contextlib.ExitStack() as pools:
        assert zici.Index.build("index", documents()).delete([0])["deleted"] == 1


def test_threads_share_an_index() -> None:
    index = zici.Index.build("index", DOCUMENTS)
    queries = [f"KX{number}4800B" for number in range(100)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries)) == index.search_batch(queries)


@contextlib.contextmanager
def interrupted_on_release_of_the_gil() -> Iterator[None]:
    """Presses Ctrl+C from a thread that can run only when this one lets go of the GIL."""
    go = threading.Event()

    def press() -> None:
        go.wait()
        signal.raise_signal(signal.SIGINT)

    presser, interval = threading.Thread(target=press), sys.getswitchinterval()
    sys.setswitchinterval(PATIENCE)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            go.set()
            yield
    finally:
        sys.setswitchinterval(interval)
        presser.join()


@pytest.mark.parametrize("call", ["lcut", "analyzer", "search", "compare", "add"])
def test_ctrl_c_stops_a_call_on_endless_input(call: str) -> None:
    index = zici.Index.build("index", DOCUMENTS[:5])
    texts, documents = itertools.repeat("北京"), itertools.cycle(DOCUMENTS)
    calls: dict[str, Callable[[], object]] = {
        "lcut": lambda: zici.lcut_batch(texts),
        "analyzer": lambda: zici.Analyzer().batch(texts),
        "search": lambda: index.search_batch(texts),
        "compare": lambda: zici.compare(documents),
        "add": lambda: index.add(documents),
    }
    with interrupted_on_release_of_the_gil():
        calls[call]()
    assert index.add([])["documents"] == 5


@pytest.mark.parametrize("call", [lambda path: zici.Index.build("index", path), zici.compare])
def test_ctrl_c_stops_the_reading_of_an_endless_file(call: Callable[[str], object]) -> None:
    def write() -> None:
        lines = '{"id": "a", "text": "北京"}\n'.encode() * 1000
        with contextlib.suppress(BrokenPipeError), open("endless.jsonl", "wb", 0) as pipe:
            pipe.write(lines * 100)
            signal.raise_signal(signal.SIGINT)
            while True:
                pipe.write(lines)

    zici.Index.build("index", DOCUMENTS[:5])
    os.mkfifo("endless.jsonl")
    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        call("endless.jsonl")
    writer.join(PATIENCE)
    assert not writer.is_alive()
    assert zici.Index("index").add([])["documents"] == 5
