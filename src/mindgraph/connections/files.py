"""Reading and changing other programs' files."""

import stat
from dataclasses import dataclass
from pathlib import Path

from mindgraph.model.errors import InvalidInputError
from mindgraph.model.private_files import replacing


def read_text(path: Path) -> str | None:
    """With its line ends and byte order mark as they are. None if there is no such file."""
    try:
        return path.read_bytes().decode()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InvalidInputError(f"cannot read {path} ({error.strerror}): check that file") from None
    except UnicodeError:
        raise InvalidInputError(f"{path} is not UTF-8, so it was left alone: save it as UTF-8") from None


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    before: str | None  # None where there is no file
    after: str | None
    summary: str  # for the person; never the rest of the file, which may hold other servers' keys

    def apply(self) -> None:
        """All at once, through a link if it is one, and with the permissions that the file had."""
        if read_text(self.path) != self.before:
            raise InvalidInputError(f"{self.path} has just been changed by another program: try again")
        try:
            if self.after is None:
                self.path.unlink()
                return
            self.path.parent.mkdir(parents=True, exist_ok=True)
            mode = None if self.before is None else stat.S_IMODE(self.path.stat().st_mode)
            if mode is not None and not mode & stat.S_IWUSR:
                raise InvalidInputError(f"{self.path} is read-only: allow writing, or edit it yourself")
            with replacing(self.path) as file:
                file.write(self.after.encode())
            if mode is not None:
                self.path.chmod(mode)
        except OSError as error:
            raise InvalidInputError(f"cannot write {self.path} ({error.strerror}): check that file") from None
