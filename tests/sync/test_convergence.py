"""Three profiles, each with its own secret, edit at random and sync in a random order."""

import random
import shutil
from contextlib import suppress
from functools import partial
from itertools import combinations

import pytest

from mindgraph.model.errors import InvalidInputError, NotFoundError
from product import chat
from sync.machines import assert_alike, connect, key_of, sync_until_quiet

PROJECTS = ["Shop", "Garden", "Atlas"]
SAYINGS = [
    "I am using Postgres for my project",
    "I've migrated my project to SQLite",
    "We deploy on Fridays",
    "We now deploy on Tuesdays",
    "I live in Leeds",
    "I moved to Porto",
]


class Person:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0

    def act(self, mind):
        self.count += 1
        acts = [self.say, self.say, self.talk, self.talk, self.curate, self.curate, self.arrange, self.learn]
        # What a random choice asks for may make no sense, such as an undo with nothing to undo.
        with suppress(InvalidInputError, NotFoundError):
            self.random.choice([*acts, self.judge, self.take_back])(mind)
        mind.settle()  # the next choice is among what this one led to

    def pick(self, items):
        if not items:
            raise NotFoundError
        return self.random.choice(items)

    def day(self):
        return f"2025-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"

    def project(self):
        return self.pick([*PROJECTS, None])

    def memory(self, mind):
        return self.pick(mind.export("memory"))["id"]

    def say(self, mind):
        mind.call("remember", text=self.pick(SAYINGS), at=self.day(), project=self.project())

    def talk(self, mind):
        """There are three chats, so that one often goes on in two places, or is met twice."""
        number = self.random.randrange(3)
        head, *turns = chat(f"part-{self.count}", self.day(), f"{self.pick(SAYINGS)}.", "Noted.")
        head |= {"id": f"chat-{number}", "title": f"Title {self.count}", "project": PROJECTS[number]}
        mind.import_records([head, *(turn | {"conversation": head["id"]} for turn in turns)])

    def judge(self, mind):
        """As though this machine's processor had come to a verdict of its own."""
        pairs = list(combinations(mind.export("memory")[:4], 2))
        earlier, later = self.pick(pairs)
        relation = self.pick(["same", "replaces", "contradicts", "unrelated"])
        verdict = {"type": "verdict", "earlier": earlier["id"], "later": later["id"], "relation": relation}
        header = {"type": "header", "format": "mindgraph"}
        mind.import_records([header, verdict | {"confidence": self.pick([0.6, 0.95])}])

    def curate(self, mind):
        operation, arguments = self.pick(
            [
                ("edit", {"text": f"Reworded {self.count} times"}),
                ("pin", {"pinned": self.random.random() < 0.6}),
                ("forget", {}),
                ("outdate", {}),
                ("move", {"project": self.project()}),
            ]
        )
        mind.call(operation, id=self.memory(mind), **arguments)

    def arrange(self, mind):
        names = [project["name"] for project in mind.call("projects")["projects"]]
        one, other = self.pick(names), self.pick(names)
        operation, arguments = self.pick(
            [
                ("rename_project", {"project": one, "name": self.pick(["Store", "Yard"])}),
                ("merge_projects", {"drop": one, "keep": other}),
                ("visibility", {"target": one, "level": self.pick(["shared", "walled", "private"])}),
                ("pin_topic", {"name": one, "pinned": self.random.random() < 0.6}),
            ]
        )
        mind.call(operation, **arguments)

    def learn(self, mind):
        mind.call("handoff", active_work=f"Step {self.count}", project=self.project())
        mind.call("outcome", result="mistake", lesson="Run the tests first", project=self.project())
        text = f"Counted to {self.count}"
        mind.call("memory_tool", input={"command": "create", "path": "/memories/count.md", "file_text": text})

    def take_back(self, mind):
        if self.random.random() < 0.5:
            mind.call("undo")
        else:
            mind.call("purge", id=self.memory(mind))


def carry(source, target, chosen):
    """As Syncthing would: some of the files that are newer on one machine reach another."""
    for path in sorted(source.rglob("*.*")) + sorted(source.rglob("head")):
        copy = target / path.relative_to(source)
        if (not copy.exists() or copy.stat().st_mtime_ns < path.stat().st_mtime_ns) and chosen(path):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy)


class Connected:
    """A machine whose folder has all that the others' have."""

    def __init__(self, mind, folders):
        self.mind, self.folders = mind, folders

    def call(self, operation):
        for other in self.folders.values():
            carry(other, self.folders[self.mind], lambda _: True)
        return self.mind.call(operation)


@pytest.mark.parametrize(("seed", "turns"), [(4, 7)])  # more of either finds more, at a second of CPU a turn
def test_three_profiles_converge_under_random_edits_and_orders(open_mind, tmp_path, seed, turns):
    person, minds = Person(seed), [open_mind(name) for name in ("a", "b", "c")]
    folders = {mind: tmp_path / mind.profile.name for mind in minds}
    for mind in minds:
        person.say(mind)
        person.talk(mind)
    connect(minds[0], url=folders[minds[0]])
    for mind in minds[1:]:
        shutil.copytree(folders[minds[0]], folders[mind])
        mind.call("sync_join", url=folders[mind], recovery_key=key_of(minds[0]))

    names = {mind.call("sync_status")["machines"][0]["id"]: mind.profile.name for mind in minds}

    def arrives(turn, path):
        """By its machine's name, since the ids are new in each run."""
        return random.Random(f"{seed}/{turn}/{names.get(path.parent.name)}/{path.name}").random() < 0.7

    for turn in range(turns):
        mind = person.pick(minds)
        for _ in range(person.random.randint(1, 4)):
            person.act(mind)
        for other in minds:
            carry(folders[other], folders[mind], partial(arrives, turn))
        mind.call("sync")

    replies = sync_until_quiet(*(Connected(mind, folders) for mind in person.random.sample(minds, 3)))
    assert [reply["warnings"] for reply in replies] == [[], [], []]
    assert {"memory", "message"} <= {record.get("type") for record in assert_alike(*minds)}
