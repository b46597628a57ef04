from contextlib import closing

from faults.killing import Killing


def test_a_kill_loses_nothing_that_was_acknowledged(tmp_path):
    """Each costs a start of the owner, so benchmarks/kills.py has the rest. `remember` runs beside all."""
    with closing(Killing(tmp_path)) as killing:
        for kind in ("import", "purge", "migration"):
            killing.kill(kind, delay=0.15)
    assert killing.remembered
