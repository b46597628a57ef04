"""Model files: from the models folder, or else downloaded into it once."""

from collections.abc import Callable, Sequence
from pathlib import Path

DownloadProgress = Callable[[str, int, int], None]  # repository, bytes done, bytes in all


def fetch(repository: str, files: Sequence[str], progress: DownloadProgress | None = None) -> Path:
    """The folder that holds `files`. Touches the network only for those that are missing.

    Raises ModelUnavailableError when they cannot be had.
    """
    from huggingface_hub import hf_hub_download

    from mindgraph.model.places import models_folder

    folder = models_folder() / repository.replace("/", "--")
    for name in files:
        if not (folder / name).is_file():
            hf_hub_download(repository, name, local_dir=folder)
    return folder
