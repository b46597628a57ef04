"""Setting sync up, joining it and leaving it, and the credentials by which this machine reaches it."""

import json
import socket
from dataclasses import astuple

from mindgraph.engine.change import Change
from mindgraph.engine.syncing.rounds import start_afresh
from mindgraph.engine.writer import Writer
from mindgraph.model.errors import RecoveryKeyError, SyncError
from mindgraph.model.ids import content_id
from mindgraph.store import Store
from mindgraph.sync.exchange import Exchange
from mindgraph.sync.locations import AccessKey, Location
from mindgraph.sync.progress import Machine, Progress
from mindgraph.sync.storage import Storage, make_folder
from mindgraph.vault.profiles import Unlocked

_SECRET, _ACCESS_KEY = "sync.secret", "sync.s3"


class Connection:
    def __init__(self, store: Store, writer: Writer, unlocked: Unlocked) -> None:
        self._store = store
        self._writer = writer
        self._unlocked = unlocked

    def open(self, progress: Progress) -> Exchange:
        credentials = self._unlocked.credentials
        secret, key = credentials.get(_SECRET), credentials.get(_ACCESS_KEY)
        if secret is None or progress.profile != self._unlocked.profile_id:
            raise SyncError(
                f"this profile was restored, or has lost the key to {progress.location.url}: "
                "run `mindgraph sync join` again"
            )
        storage = Storage(progress.location, AccessKey(*json.loads(key)) if key else None)
        return Exchange(storage, bytes.fromhex(secret))

    def set_up(self, location: Location, key: AccessKey | None, name: str) -> None:
        """With this profile's secret. Doing it again only changes the access key or the name."""
        if not location.is_bucket:
            make_folder(location)
        secret = self._unlocked.secret
        exchange = Exchange(Storage(location, key), secret)
        try:
            storage = exchange.identify()
        except RecoveryKeyError:
            raise SyncError(
                f"{location.url} holds another profile's memory: run `mindgraph sync join`, "
                "or choose an empty place"
            ) from None
        self._refuse_a_second(location, storage)
        self._keep(location, key, name, secret, storage or exchange.set_up())

    def join(self, location: Location, key: AccessKey | None, name: str, secret: bytes) -> None:
        storage = Exchange(Storage(location, key), secret).identify()
        if storage is None:
            raise SyncError(
                f"there is no synced memory in {location.url}: check the place, wait for it to be copied, "
                "or run `mindgraph sync init`"
            )
        self._refuse_a_second(location, storage)
        self._keep(location, key, name, secret, storage)

    def forget(self, progress: Progress) -> None:
        def work(change: Change) -> None:
            start_afresh(change.store, progress)
            Progress.discard(change.store)

        for name in (_SECRET, _ACCESS_KEY):
            self._unlocked.credentials.drop(name)
        self._writer.write(work)

    def _refuse_a_second(self, location: Location, storage: str | None) -> None:
        known = Progress.load(self._store)
        if known and known.storage != storage and known.location != location:
            raise SyncError(
                f"this profile syncs through {known.location.url}: run `mindgraph sync leave` first"
            )

    def _keep(
        self, location: Location, key: AccessKey | None, name: str, secret: bytes, storage: str
    ) -> None:
        credentials, profile = self._unlocked.credentials, self._unlocked.profile_id
        credentials.put(_SECRET, secret.hex())
        if key:
            credentials.put(_ACCESS_KEY, json.dumps(astuple(key)))
        else:
            credentials.drop(_ACCESS_KEY)

        def work(change: Change) -> None:
            progress = Progress.load(change.store)
            if progress is None or progress.profile != profile:
                machine = content_id("machine", profile)
                own = Machine(socket.gethostname().removesuffix(".local"))
                progress = Progress(location, storage, profile, machine, {machine: own})
                start_afresh(change.store, progress)
            progress.location, progress.own.name = location, name or progress.own.name
            progress.save(change.store)

        self._writer.write(work)
