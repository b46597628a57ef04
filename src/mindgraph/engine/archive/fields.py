"""What the checks on the records of MindGraph's own format share."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints

from mindgraph.model.errors import InvalidInputError
from mindgraph.model.times import parse_time


def checked_time(value: Any) -> datetime:
    try:
        return parse_time(str(value))
    except InvalidInputError:
        raise ValueError("it is not an ISO 8601 time") from None


Time = Annotated[datetime, BeforeValidator(checked_time)]
Filled = Annotated[str, StringConstraints(pattern=r"\S")]


class Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)
