"""Named bytes in a folder or a bucket, through obstore. Every failure becomes one sentence."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from mindgraph.model.errors import SyncError
from mindgraph.sync.locations import AccessKey, Location

if TYPE_CHECKING:
    from obstore.store import LocalStore, S3Credential, S3Store

_SYSTEM_CAUSE = re.compile(r'message: "([^"]+)"')
_REFUSED = re.compile(r"\b40[13] (Forbidden|Unauthorized)")


class Storage:
    def __init__(self, location: Location, key: AccessKey | None) -> None:
        self.location = location
        with self._reporting():
            self._store = _bucket(location, key) if location.is_bucket else _folder(location)

    def get(self, name: str) -> bytes | None:
        with self._reporting(), suppress(FileNotFoundError):
            return bytes(self._store.get(name).bytes())
        return None

    def put(self, name: str, content: bytes) -> None:
        """A reader of this storage sees all of it or none. A program that copies the folder may not."""
        with self._reporting():
            self._store.put(name, content, use_multipart=False)

    def delete(self, name: str) -> None:
        with self._reporting(), suppress(FileNotFoundError):
            self._store.delete(name)

    def children(self, folder: str) -> tuple[list[str], list[str]]:
        """The names of the folders and of the files in it."""
        with self._reporting():
            found = self._store.list_with_delimiter(folder)
        paths = (found["common_prefixes"], [each["path"] for each in found["objects"]])
        folders, files = ([path.rstrip("/").rpartition("/")[2] for path in some] for some in paths)
        return folders, files

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            explain = _bucket_problem if self.location.is_bucket else _folder_problem
            raise SyncError(explain(self.location, error)) from None


def make_folder(location: Location) -> None:
    """Not its parents, whose absence means a mistyped path or a drive that is not there."""
    try:
        Path(location.url).mkdir(exist_ok=True)
    except OSError as error:
        raise SyncError(f"cannot make the folder {location.url} ({error.strerror}): check the path") from None


def _folder(location: Location) -> "LocalStore":
    from obstore.store import LocalStore

    if not Path(location.url).is_dir():
        raise SyncError(f"the folder {location.url} is not there: check the path, or connect its drive")
    return LocalStore(location.url)


def _bucket(location: Location, key: AccessKey | None) -> "S3Store":
    from obstore.store import S3Store

    if key is None:
        raise SyncError(f"this machine has no access key for {location.url}: run `mindgraph sync join` again")
    bucket, _, prefix = location.url.removeprefix("s3://").partition("/")
    credential: S3Credential = {"access_key_id": key.id, "secret_access_key": key.secret, "expires_at": None}
    # The client also reads the environment. A provider outranks every other source of credentials.
    return S3Store(
        bucket,
        prefix=prefix or None,
        region=location.region,
        endpoint=location.endpoint,
        aws_endpoint_url_s3=location.endpoint,  # its variable outranks `endpoint`
        virtual_hosted_style_request=False,
        skip_signature=False,
        disable_bulk_delete=True,
        credential_provider=lambda: credential,
        client_options={
            "allow_http": location.endpoint.startswith("http://"),
            "connect_timeout": "10s",
            "read_timeout": "60s",
            "timeout": "10m",
        },
        retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=30)},
    )


def _folder_problem(location: Location, error: Exception) -> str:
    cause = _SYSTEM_CAUSE.search(str(error))
    return (
        f"cannot use the folder {location.url} ({cause[1] if cause else type(error).__name__}): "
        "check its drive and permissions"
    )


def _bucket_problem(location: Location, error: Exception) -> str:
    """The client's own words are not passed on: they hold the server's whole answer."""
    text, where = str(error), f"{location.url} at {location.endpoint}"
    if "RequestTimeTooSkewed" in text:
        return f"{where} refuses requests because this machine's clock is wrong: correct the clock"
    if "NoSuchBucket" in text or isinstance(error, FileNotFoundError):
        return f"there is no bucket for {where}: make it with your provider, or check its name"
    if "AuthorizationHeaderMalformed" in text or "redirect" in text.lower():
        return f"{where} is not in the region {location.region}: give the bucket's own region"
    if _REFUSED.search(text):
        return f"{where} refuses the access key: give one that may read, write, list and delete there"
    return (
        f"{where} does not answer as it should: check the network and the endpoint. Nothing is lost meanwhile"
    )
