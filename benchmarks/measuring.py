"""What the benchmarks that drive a real owner share."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def throwaway_home() -> Iterator[Path]:
    """For this process and those that it starts. Only the models are the user's own."""
    from mindgraph.model.places import models_folder

    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            MINDGRAPH_MODELS=str(models_folder()),
            MINDGRAPH_HOME=str(Path(home, "data")),
            PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring",
            **dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CONFIG_HOME"), home),
        )
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would compile the libraries again
        try:
            yield Path(home)
        finally:
            os.environ.clear()
            os.environ.update(before)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def latency(ask: Callable[[str], object], questions: Iterable[str]) -> dict[str, float]:
    return spread([seconds(lambda question=question: ask(question)) for question in questions])


def spread(times: list[float]) -> dict[str, float]:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return {"median_ms": round(statistics.median(times) * 1000, 1), "p95_ms": round(p95 * 1000, 1)}


def megabytes(pid: int, field: str = "VmRSS") -> int:
    """Resident memory, or its peak with `VmHWM`. Linux only."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[field].split()[0]) // 1024


def imported(client, path: Path, *, until: str = "finished") -> dict:
    """Import through a real owner, until it has `finished` or has been `read`."""
    report = client.call("start_import", paths=[str(path)])
    while not report["finished"] and (until != "read" or report["phase"] in ("waiting", "reading")):
        report = client.call("import_status", id=report["id"], wait=0.25)
    assert not report["error"] and not report["skipped"], report
    return report
