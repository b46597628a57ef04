"""Model files: from the models folder, or else downloaded into it once."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mindgraph.model.errors import ModelUnavailableError
from mindgraph.model.places import models_folder

DownloadProgress = Callable[[str, int, int], None]  # repository, bytes done, bytes in all


def folder_of(repository: str) -> Path:
    return models_folder() / repository.replace("/", "--")


def fetch(repository: str, files: Sequence[str], progress: DownloadProgress | None = None) -> Path:
    """The folder that holds `files`. Touches the network only for those that are missing.

    Raises ModelUnavailableError when they cannot be had.
    """
    folder = folder_of(repository)
    if _missing(folder, files):
        with writing(folder, "download"):
            if missing := _missing(folder, files):  # another process may have been first
                _download(repository, missing, folder, progress or (lambda *_: None))
    return folder


@contextmanager
def writing(folder: Path, job: str) -> Iterator[None]:
    """Lets one thread of one process at a time do `job` in a model's folder."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f".{job}.lock"):
            yield
    except OSError as error:
        raise ModelUnavailableError(
            f"cannot write a model to {folder} ({error.strerror or type(error).__name__}): "
            "make room there, or set MINDGRAPH_MODELS to a writable folder"
        ) from error


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Reports damaged files. The tokenizer and the runtime share no narrower class than Exception."""
    try:
        yield
    except ModelUnavailableError:
        raise
    except Exception as error:
        raise ModelUnavailableError(
            f"cannot load the model in {folder} ({type(error).__name__}): "
            "delete that folder to download it again"
        ) from error


def _missing(folder: Path, files: Sequence[str]) -> list[str]:
    return [name for name in files if not os.path.isfile(folder / name)]  # noqa: PTH113 (never raises)


def _download(repository: str, files: Sequence[str], folder: Path, progress: DownloadProgress) -> None:
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # it keeps logs and a cache outside the models folder
    endpoint = os.environ.get("HF_ENDPOINT")
    try:
        # Asking for the sizes does not retry, so a machine with no network learns it at once.
        urls = [hub.hf_hub_url(repository, name, endpoint=endpoint) for name in files]
        sizes = [hub.get_hf_file_metadata(url, token=False, endpoint=endpoint).size or 0 for url in urls]
        progress(repository, 0, sum(sizes))
        for n, name in enumerate(files):
            meter = _meter(progress, repository, sum(sizes[:n]), sum(sizes))
            hub.hf_hub_download(
                repository, name, local_dir=folder, token=False, endpoint=endpoint, tqdm_class=meter
            )
        progress(repository, sum(sizes), sum(sizes))
    except Exception as error:  # the hub's client lets the errors of its HTTP library through
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise  # the disk, which `writing` reports
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"the hub answered {status}" if status else f"no connection: {type(error).__name__}"
        raise ModelUnavailableError(
            f"cannot download {repository} ({cause}): try again online, "
            "or set MINDGRAPH_MODELS to a folder that holds the models"
        ) from error


def _meter(progress: DownloadProgress, repository: str, before: int, total: int) -> Any:
    """A progress bar for the hub's client that draws nothing and reports bytes."""
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), file=io.StringIO(), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(repository, min(before + int(self.n), total), total)

    return Meter
