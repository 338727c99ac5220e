"""A throw-away OpenSearch node on loopback, with zici's plugin in it."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BenchError

START_SECONDS = 300
NOBODY = 65534
# The others only slow the start.
MODULES = ["analysis-common", "lang-painless", "transport-netty4"]
SETTINGS = {
    "network.host": "127.0.0.1",
    # The system picks free ports, and the node writes them down.
    "http.port": 0,
    "transport.port": 0,
    "node.portsfile": True,
    "discovery.type": "single-node",
    "cluster.routing.allocation.disk.threshold_enabled": False,
}


class Refused(BenchError):
    """The node answered with an error."""


@dataclass(frozen=True)
class Node:
    port: int
    config: Path

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self.send(method, path, None if body is None else json.dumps(body))

    def call_with_lines(self, path: str, lines: Iterable[object]) -> Any:
        return self.send("POST", path, "".join(json.dumps(line) + "\n" for line in lines))

    def send(self, method: str, path: str, body: str | None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)
        try:
            payload = None if body is None else body.encode()
            connection.request(method, path, payload, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.load(response)
        finally:
            connection.close()
        if response.status >= 400 or answer.get("errors"):
            raise Refused(json.dumps(answer, ensure_ascii=False)[:2000])
        return answer


@contextmanager
def running(installation: Path, plugin: Path) -> Iterator[Node]:
    """Runs a copy of `installation`. OpenSearch refuses root, so root runs it as `nobody`."""
    is_root = os.geteuid() == 0
    with tempfile.TemporaryDirectory(dir="/tmp" if is_root else None) as folder:
        home = Path(folder)
        for part in ["agent", "bin", "config", "lib", *(f"modules/{name}" for name in MODULES)]:
            shutil.copytree(installation / part, home / part)
        for part in ["logs", "plugins", "tmp"]:
            (home / part).mkdir()
        (home / "config/opensearch.yml").write_text(json.dumps(SETTINGS, indent=0))
        environment = {
            "PATH": os.defpath,
            "LC_ALL": "C.UTF-8",
            "OPENSEARCH_JAVA_HOME": os.environ.get("OPENSEARCH_JAVA_HOME", f"{installation}/jdk"),
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:-AlwaysPreTouch -XX:TieredStopAtLevel=1",
            "OPENSEARCH_TMPDIR": str(home / "tmp"),
        }
        install = [f"{home}/bin/opensearch-plugin", "install", "-s", plugin.resolve().as_uri()]
        subprocess.run(install, env=environment, check=True, timeout=START_SECONDS)
        if is_root:
            for path in [home, *home.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
        with (home / "output").open("w") as output:
            server = subprocess.Popen(
                [home / "bin/opensearch"],
                cwd=home,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                user=NOBODY if is_root else None,
                group=NOBODY if is_root else None,
                extra_groups=[] if is_root else None,
            )
        try:
            yield _started(server, home)
        finally:
            server.send_signal(signal.SIGKILL)
            server.wait()


def _started(server: "subprocess.Popen[bytes]", home: Path) -> Node:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, Refused):
            port = (home / "logs/http.ports").read_text().split()[0].rpartition(":")[2]
            node = Node(int(port), home / "config")
            node.call("GET", "/_cluster/health?wait_for_status=yellow&timeout=10s")
            return node
        time.sleep(0.25)
    output = (home / "output").read_text(errors="replace")
    raise BenchError(f"OpenSearch did not start:\n{output[-5000:]}")
