"""A request id carries its time. A write takes its time and ids from it, so a retry happens once."""

import os
import re
from datetime import datetime

from mindgraph.model.errors import InvalidInputError
from mindgraph.model.times import from_micros, now, to_micros

REQUEST_HEADER = "X-MindGraph-Request"
FOLDER_HEADER = "X-MindGraph-Folder"


def new_request_id() -> str:
    return f"{to_micros(now())}-{os.urandom(8).hex()}"


def request_time(request_id: str) -> datetime:
    match = re.fullmatch(r"([0-9]{1,17})-[0-9a-f]{16}", request_id)
    if not match:
        raise InvalidInputError(f"{REQUEST_HEADER} is malformed: leave the header out")
    return from_micros(int(match[1]))
