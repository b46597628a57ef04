"""Where things lie in a kept archive."""

from mindgraph.model.places import config_folder

PROFILE, KEYS = "data/profiles/default", "keys"
BACKUP, STORAGE, EXPORT, RECOVERY_KEY = "backup.mgbackup", "storage", "export.jsonl", "recovery-key.txt"


def keys_folder():
    return config_folder() / "keys"
