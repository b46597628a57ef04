"""Where the shared storage is: a folder, or a bucket with its endpoint, region and access key."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mindgraph.model.errors import InvalidInputError

_BUCKET_URL = re.compile(r"s3://[A-Za-z0-9][\w.-]{0,254}(/(?!\.\.?(/|$))[^/\x00-\x1f\x7f]+)*", re.ASCII)
_ENDPOINT = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w.~-]+)*", re.ASCII)
_REGION = re.compile(r"[\w-]{1,64}", re.ASCII)
_KEY_PART = re.compile(r"[!-~]+")


@dataclass(frozen=True, slots=True)
class AccessKey:
    id: str
    secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Location:
    url: str  # an absolute path, or s3://bucket/prefix
    region: str = ""
    endpoint: str = ""

    @property
    def is_bucket(self) -> bool:
        return self.url.startswith("s3://")


def locate(url: str, *, region: str = "", endpoint: str = "") -> Location:
    """Nothing is left to the S3 client's defaults, which would look for a cloud's metadata service."""
    url, region, endpoint = url.strip(), region.strip(), endpoint.strip().rstrip("/")
    if not url.startswith("s3://"):
        return Location(str(_folder(url)))
    url = url.rstrip("/")
    if not _BUCKET_URL.fullmatch(url):
        raise InvalidInputError("that is no bucket's URL: write it as s3://BUCKET/PREFIX, with no key in it")
    if not _REGION.fullmatch(region):
        raise InvalidInputError("a bucket needs its region: give one such as us-east-1, with --region")
    endpoint = endpoint or f"https://s3.{region}.amazonaws.com"
    if not _ENDPOINT.fullmatch(endpoint):
        raise InvalidInputError("the endpoint is no URL: write it as https://HOST or http://HOST:PORT")
    return Location(url, region, endpoint)


def access_key(key_id: str, secret: str) -> AccessKey:
    key = AccessKey(key_id.strip(), secret.strip())
    if not (key.id and key.secret):
        raise InvalidInputError(
            "a bucket needs an access key and its secret: give both, in AWS_ACCESS_KEY_ID and "
            "AWS_SECRET_ACCESS_KEY or when asked"
        )
    if not (_KEY_PART.fullmatch(key.id) and _KEY_PART.fullmatch(key.secret)):
        raise InvalidInputError("the access key has characters that no key has: copy it again")
    return key


def _folder(url: str) -> Path:
    if url.startswith("file://") and urlsplit(url).netloc in ("", "localhost"):
        url = url2pathname(urlsplit(url).path)
    folder = Path(url).expanduser()
    if not folder.is_absolute() or "\0" in url:
        raise InvalidInputError(
            "sync goes through a folder or a bucket: give a full path, or s3://BUCKET/PREFIX"
        )
    return folder
