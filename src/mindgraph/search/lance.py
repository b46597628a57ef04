"""Importing LanceDB, which takes a second and which a new profile has no need of yet."""

import importlib.util
import os
import sys
import threading
from typing import Any

# LanceDB uses this package's records. Its `__init__` also builds a REST client, which doubles the wait.
_REST_CLIENT = "lance_namespace_urllib3_client"
_importing = threading.Lock()


def load_lancedb() -> Any:
    with _importing:
        os.environ.setdefault("LANCE_DEFAULT_BATCH_SIZE", "32768")  # halves the time of a scan
        _postpone(_REST_CLIENT)
        import lancedb

    return lancedb


def _postpone(name: str) -> None:
    """The package's modules can then be imported, while its `__init__` waits until a name of it is used."""
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    if spec is None or (loader := spec.loader) is None:
        return
    package = sys.modules[name] = importlib.util.module_from_spec(spec)

    def finish(attribute: str) -> Any:
        if attribute.startswith("__"):  # such as `inspect` asks of every module
            raise AttributeError(attribute)
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = finish
