"""Kills a real owner in the middle of its work, and checks what the next one finds."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import duckdb

from mindgraph.client import Client
from mindgraph.client.locking import is_held
from mindgraph.engine.safekeeping.opening import prepare_database
from mindgraph.model.places import Profile
from mindgraph.store import Store, migrations
from mindgraph.store.database import Database
from mindgraph.vault.profiles import unlock
from product import chat, eventually

KINDS = ("remember", "import", "dream", "purge", "migration")
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_OLD_MESSAGES = 2_000
_CHATS = 40
_WRITES_BESIDE = 4


class Killing:
    def __init__(self, folder):
        self._folder = folder
        self._client = Client(Profile.named("killed"))
        self._numbers = itertools.count()
        self._messages = 0
        self._purged = []
        self.remembered = {}  # all that was acknowledged, by id

    def close(self):
        self._client.stop()

    def kill(self, kind, delay):
        """Whether the work was still under way at the kill. Raises AssertionError if anything was lost."""
        return self._attempt(kind, delay)[1]

    def length_of(self, kind):
        """In seconds, undisturbed."""
        return self._attempt(kind, None)[0]

    def _attempt(self, kind, delay):
        return self._during_migration(delay) if kind == "migration" else self._during_call(kind, delay)

    def _during_call(self, kind, delay):
        """The client is the product's own: it starts the next owner and sends its request again."""
        self._remember()
        work, check = getattr(self, f"_prepare_{kind}")()
        pid, ended = self._client.address().pid, threading.Event()

        def chatter():
            for _ in range(_WRITES_BESIDE):  # without an end, an import would never see the background idle
                self._remember()
                if ended.wait(0.1):
                    return

        with ThreadPoolExecutor(2) as pool:
            began, working, beside = time.monotonic(), pool.submit(work), pool.submit(chatter)
            working.add_done_callback(lambda _: ended.set())
            landed = False
            if delay is not None:
                landed = not ended.wait(delay)
                os.kill(pid, _KILL)
                ended.set()
            result = working.result()
            seconds = time.monotonic() - began
            beside.result()
        self._settle()
        check(result)
        self._check_history()
        return seconds, landed

    def _remember(self):
        # Each in a project of its own, so that none is judged to repeat or replace another.
        number = next(self._numbers)
        text = f"Locker {number} holds the spare oars"
        self.remembered[self._client.call("remember", text=text, project=f"Club {number}")["id"]] = text

    def _prepare_remember(self):
        return lambda: [self._remember() for _ in range(3)], lambda _: None

    def _prepare_import(self):
        number = next(self._numbers)
        records = [
            r for n in range(_CHATS) for r in chat(f"{number}-{n}", "2025-01-01", f"Line {n}?", "Yes.")
        ]
        records += chat(f"{number}-home", "2025-01-02", "I live in Dunedin.", project=f"Home {number}")
        self._messages += 2 * _CHATS + 1

        def check(report):
            assert (report["error"], report["messages"]) == (None, 2 * _CHATS + 1), report
            assert report["memories"], report

        return lambda: self._import(records), check

    def _prepare_dream(self):
        number = next(self._numbers)
        twins = [f"twin-{number}-{n}" for n in range(2)]
        fields = {"text": "The ferry leaves from pier nine", "project": f"Ferry {number}"}
        self._import([{"type": "memory", "id": key, "valid_from": "2025-01-01", **fields} for key in twins])

        def check(_):
            assert len({self._client.call("show", id=key)["id"] for key in twins}) == 1, "the dream was lost"

        return lambda: self._client.call("dream"), check

    def _prepare_purge(self):
        key = f"secret-{next(self._numbers)}"
        self._import(chat(key, "2025-01-01", f"I live in Ghent, at {key}.", "Noted.", project=key))
        seals = self._seals_of(key)
        self._purged.append(key)

        def check(_):
            files = [path for path in self._client.profile.folder.rglob("memory.*") if path.is_file()]
            raw = b"".join(path.read_bytes() for path in files)
            assert not any(seal[:12] in raw for seal in seals), "purged bytes are on the disk"

        return lambda: self._client.call("purge", id=key), check

    def _seals_of(self, conversation):
        """From a copy of the files, since the owner has them locked."""
        self._settle()
        copy = self._folder / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self._client.profile.folder, copy, ignore=shutil.ignore_patterns("*.lock"))
        with duckdb.connect(str(copy / "memory.duckdb"), read_only=True) as db:
            rows = db.execute(
                "SELECT sealed FROM messages WHERE conversation = $1 "
                "UNION ALL SELECT sealed FROM statements WHERE conversation = $1",
                [conversation],
            ).fetchall()
        assert len(rows) > 2
        return [sealed for (sealed,) in rows]

    def _import(self, records):
        path = self._folder / f"{next(self._numbers)}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        report = self._client.call("start_import", paths=[str(path)])
        while not report["finished"]:
            report = self._client.call("import_status", id=report["id"], wait=5)
        return report

    def _settle(self):
        while not (reply := self._client.call("catch_up", wait=5))["finished"]:
            pass
        assert (reply["warnings"], set(reply["pending"].values())) == ([], {0}), reply

    def _check_history(self):
        """Everything since the first kill: nothing lost, nothing twice, nothing purged come back."""
        records = list(self._client.stream("export"))
        lockers = [r for r in records if r["type"] in ("memory", "restatement") and "Locker" in r["text"]]
        assert {r["id"]: r["text"] for r in lockers} == self.remembered, "a remembered statement was lost"
        assert sum(record["type"] == "message" for record in records) == self._messages
        assert not any(record.get("conversation") in self._purged for record in records)

    def _during_migration(self, delay):
        """From the first format to the latest, counted from the start of the backup that goes first."""
        profile = Profile.named(f"old-{next(self._numbers)}")
        unlocked = unlock(profile)
        _make_first_format(profile, unlocked.sealer)
        environment = os.environ | {"MINDGRAPH_PROFILE": profile.name}
        with subprocess.Popen(
            [sys.executable, "-c", _OPEN], env=environment, stdout=subprocess.PIPE
        ) as opener:
            opener.stdout.readline()
            began, migrated = time.monotonic(), threading.Event()
            threading.Thread(target=lambda: opener.stdout.readline() and migrated.set()).start()
            landed = not migrated.wait(120 if delay is None else delay)
            seconds = time.monotonic() - began
            opener.send_signal(_KILL)
        eventually(lambda: not is_held(profile.lock))
        prepare_database(profile, unlocked)
        with closing(Store(profile.database, unlocked.sealer)) as store:
            texts = {each.message.text for each in store.messages.of_conversations(["old"])}
            assert texts == {f"Line {n}" for n in range(_OLD_MESSAGES)}, "a message was lost"
            assert store.backlog().embedding == _OLD_MESSAGES
        assert list(profile.backups.glob("*.mgbackup")), "there is no backup from before the migration"
        shutil.rmtree(profile.folder)
        return seconds, landed


# The owner, made to say when it begins to open the database and when it has. Its own report comes later.
_OPEN = """
import os
from mindgraph.engine import engine
from mindgraph.server.__main__ import main

pipe, prepare, Store = os.dup(1), engine.prepare_database, engine.Store
engine.prepare_database = lambda *given: (os.write(pipe, b"opening\\n"), prepare(*given))
engine.Store = lambda *given: (Store(*given), os.write(pipe, b"open\\n"))[0]
main()
"""


def _make_first_format(profile, sealer):
    first = migrations.known_migrations()[:1]
    with closing(Database(profile.database)) as db:
        with mock.patch.object(migrations, "known_migrations", lambda: first):
            migrations.migrate(db)
        title = sealer.seal_json("Old", "conversations/old")
        db.insert("conversations", [{"id": "old", "source": "mindgraph", "sealed": title}])
        common = {"conversation": "old", "role": "assistant", "said_at": 0, "exempt": True, "distilled": True}
        seals = (sealer.seal_json([f"Line {n}", None], f"messages/m{n}") for n in range(_OLD_MESSAGES))
        db.insert(
            "messages", [{"id": f"m{n}", "position": n, "sealed": s} | common for n, s in enumerate(seals)]
        )
