"""Where an owner listens. The file outlives the owner, so that its port and token stay the same."""

import json
from dataclasses import asdict, dataclass

from mindgraph.model.places import Profile

HOST = "127.0.0.1"


@dataclass(frozen=True, slots=True)
class Address:
    port: int
    token: str
    pid: int
    version: str

    @property
    def mcp_url(self) -> str:
        return f"http://{HOST}:{self.port}/mcp"

    @classmethod
    def read(cls, profile: Profile) -> "Address | None":
        try:
            saved = json.loads(profile.address.read_bytes())
            return cls(int(saved["port"]), str(saved["token"]), int(saved["pid"]), str(saved["version"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def write(self, profile: Profile) -> None:
        from mindgraph.model.private_files import write_private  # slow to import, and hooks only read

        write_private(profile.address, json.dumps(asdict(self)))

    def is_older_than(self, version: str) -> bool:
        def numbers(text: str) -> list[int]:
            return [int(part) for part in text.split(".") if part.isdecimal()]

        return numbers(self.version) < numbers(version)
