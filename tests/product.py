"""Two ways to drive MindGraph in a test: an engine in this process, and the real command."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import perform
from mindgraph.model.places import Profile
from mindgraph.model.private_files import make_private_folder
from mindgraph.vault.profiles import unlock

COMMAND = str(Path(sys.executable).with_name("mindgraph"))


class Mind:
    """A real engine, store and models, without the HTTP around them. Replies go through JSON."""

    def __init__(self, name="default"):
        self.profile = Profile.named(name)
        make_private_folder(self.profile.folder)
        self.open()

    def open(self):
        self.engine = Engine(self.profile, unlock(self.profile))
        self.engine.start()

    def close(self):
        self.engine.close()

    def restart(self):
        self.close()
        self.open()

    def call(self, operation, /, caller=None, **arguments):
        result = perform(
            self.engine, caller or Caller(), operation, json.loads(json.dumps(arguments, default=str))
        )
        return json.loads(json.dumps(list(result) if isinstance(result, Iterator) else result))

    def settle(self):
        while not (reply := self.call("catch_up", wait=5))["finished"]:
            pass
        return reply

    def import_paths(self, *paths):
        report = self.call("start_import", paths=paths)
        while not report["finished"]:
            report = self.call("import_status", id=report["id"], wait=5)
        assert report["error"] is None
        return report

    def import_records(self, records):
        path = self.profile.home.parent / f"records-{time.time_ns()}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return self.import_paths(path)

    def export(self, record_type):
        return [record for record in self.call("export") if record["type"] == record_type]

    def recall(self, query, **options):
        return [hit["text"] for hit in self.call("recall", query=query, **options)["results"]]

    def current(self):
        return sorted(memory["text"] for memory in self.export("memory") if not memory["valid_to"])


def chat(key, at, *texts, **fields):
    """The records of a conversation whose turns alternate, the person's first."""
    return [{"type": "conversation", "id": key, **fields}] + [
        {"type": "message", "id": f"{key}:{n}", "conversation": key, "text": text}
        | {"role": ("user", "assistant")[n % 2], "at": f"{at}T10:{n:02}:00Z"}
        for n, text in enumerate(texts)
    ]


def run(*arguments, stdin="", code=0):
    done = subprocess.run([COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")
    assert code is None or done.returncode == code, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def eventually(condition, seconds=90):
    """The deadline only ends a test that has failed. It measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
