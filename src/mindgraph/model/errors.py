"""Expected failures. Each message is one line that names the cause and, where there is one, the remedy."""


class MindGraphError(Exception):
    """Base of every failure that a front end shows as a sentence and not as a traceback."""


class InvalidInputError(MindGraphError):
    """The caller passed something that cannot be used."""


class NotFoundError(MindGraphError):
    """No record has the given id or name."""


class VaultError(MindGraphError):
    """The profile's secret is missing, wrong or out of reach."""


class KeyringLockedError(VaultError):
    """The system keyring is locked, or cannot be reached from this session."""


class PassphraseError(VaultError):
    """The profile has a passphrase, and none or a wrong one was given."""


class LostKeyError(VaultError):
    """The secret is not where the profile says. Only the recovery key helps."""


class RecoveryKeyError(VaultError):
    """A recovery key is needed, or the one given is miscopied or another profile's."""


class StoreError(MindGraphError):
    """The database cannot be opened, read or written."""


class NewerDataError(StoreError):
    """A later version of MindGraph wrote it. It has been left as it was."""


class BackupError(MindGraphError):
    """A backup cannot be written, or a file cannot be restored."""


class SyncError(MindGraphError):
    """The shared storage cannot be reached or used."""


class ModelUnavailableError(MindGraphError):
    """A model is neither on disk nor to be downloaded."""


class OwnerError(MindGraphError):
    """The owner process cannot be started or reached."""


class StoppingError(Exception):
    """The owner is shutting down. Whatever was cut short is picked up by the next one."""


def error_named(name: str) -> type[MindGraphError]:
    """For a failure that another process has reported."""
    found = globals().get(name)
    return found if isinstance(found, type) and issubclass(found, MindGraphError) else MindGraphError
