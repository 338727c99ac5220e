"""Threads, processes and Ctrl+C. Nothing here waits for a length of time, except to give up."""

import _thread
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
# Far more than is read before a Ctrl+C is heard, and little enough to end if it never is.
PLENTY = 2_000_000
DOCUMENTS = [{"id": number, "text": f"型号KX{number}4800B，北京城"} for number in range(1000)]


@pytest.fixture(autouse=True)
def _hear_ctrl_c() -> Iterator[None]:
    """A script's background job starts with SIGINT ignored, and Python then leaves it so."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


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
        for number in range(PLENTY):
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


@pytest.mark.parametrize("call", ["lcut", "analyzer", "search"])
def test_ctrl_c_stops_a_batch_part_way_through_its_texts(call: str) -> None:
    index = zici.Index.build("index", DOCUMENTS[:5])
    texts = itertools.repeat("北京", PLENTY)
    calls: dict[str, Callable[[Iterator[str]], object]] = {
        "lcut": zici.lcut_batch,
        "analyzer": zici.Analyzer().batch,
        "search": index.search_batch,
    }
    with interrupted_on_release_of_the_gil():
        calls[call](texts)
    assert next(texts, None)


@pytest.mark.parametrize("call", ["compare", "add"])
def test_ctrl_c_stops_a_call_part_way_through_its_documents(call: str) -> None:
    index = zici.Index.build("index", DOCUMENTS[:5])
    # These calls let go of the GIL too briefly for a thread to be sure of it. This notes a Ctrl+C
    # and runs no Python, so that only the call itself can notice.
    press = filter(None, map(_thread.interrupt_main, [signal.SIGINT]))
    later = itertools.islice(itertools.cycle(DOCUMENTS), PLENTY)
    with pytest.raises(KeyboardInterrupt):
        (index.add if call == "add" else zici.compare)(
            itertools.chain(DOCUMENTS * 20, press, later)
        )
    assert next(later, None)
    assert index.add([])["documents"] == 5


@pytest.mark.parametrize("call", [lambda path: zici.Index.build("index", path), zici.compare])
def test_ctrl_c_stops_the_reading_of_a_pipe(call: Callable[[str], object]) -> None:
    def write() -> None:
        lines = '{"id": "a", "text": "北京"}\n'.encode() * 1000
        with contextlib.suppress(BrokenPipeError), open("pipe.jsonl", "wb", 0) as pipe:
            pipe.write(lines * 100)
            signal.raise_signal(signal.SIGINT)
            pipe.writelines(lines for _ in range(10 * PLENTY // 1000))
            was_drained.set()

    was_drained = threading.Event()
    zici.Index.build("index", DOCUMENTS[:5])
    os.mkfifo("pipe.jsonl")
    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    with pytest.raises(KeyboardInterrupt):
        call("pipe.jsonl")
    writer.join(PATIENCE)
    assert not writer.is_alive() and not was_drained.is_set()
    assert zici.Index("index").add([])["documents"] == 5
