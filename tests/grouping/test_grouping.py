import json

from mindgraph.engine.models import Lazy
from mindgraph.model.errors import ModelUnavailableError
from mindgraph.store.sketches import Sketches
from product import chat

COOKING = [
    "What is a good recipe for a vegetable curry?",
    "How long do I roast a whole chicken?",
    "How do I thicken a tomato sauce for pasta?",
    "Which soup can I cook with leftover squash?",
]
PETS = ["How do I stop a puppy chewing?", "Which food suits an old dog?", "When does a kitten see the vet?"]
PRODUCT = [
    "How should Quillfeather charge for its team plan?",
    "Why does Quillfeather lose drafts when offline?",
    "Can you write release notes for Quillfeather?",
]
ONE_OFFS = ["What is the capital of Peru?", "hello"]


def chats(prefix, texts, **fields):
    return [
        record
        for n, text in enumerate(texts)
        for record in chat(f"{prefix}{n}", "2026-03-01", text, **fields)
    ]


def places(mind):
    mind.settle()
    return {record["id"]: record["project"] for record in mind.export("conversation")}


def stored(mind, key):
    mind.settle()
    return mind.engine.store.conversations.get([key])[key]


def test_a_bare_history_becomes_named_clusters_that_stay_put(mind):
    mind.import_records(
        chats("c", COOKING[:3]) + chats("q", PRODUCT) + chats("x", ONE_OFFS) + chats("p", PETS[:1])
    )
    first = places(mind)
    assert {key[0]: name for key, name in first.items()} == {
        "c": "Cooking",
        "q": "Quillfeather",
        "x": None,
        "p": None,
    }
    assert all(project["inferred"] for project in mind.call("projects")["projects"])
    assert stored(mind, "q0").scope is None

    mind.restart()
    mind.import_records(chats("c", COOKING) + chats("p", PETS))
    assert places(mind) == first | {"c3": "Cooking", "p0": "Pets", "p1": "Pets", "p2": "Pets"}


def test_naming_does_not_depend_on_order(open_mind):
    loose = chats("q", [*PRODUCT, "Does Quillfeather need what Brambleworks has?"])
    known = chats("k", ["Fix the build"], project="quillfeather") + chats("b", ["Hi"], project="Brambleworks")
    for name, batches in {"early": (known, loose), "late": (loose, known)}.items():
        mind = open_mind(name)
        for batch in batches:
            mind.import_records(batch)
        assert [stored(mind, f"q{n}").scope for n in range(4)] == [stored(mind, "k0").project] * 3 + [None]


def test_naming_needs_no_model_and_clusters_follow_when_it_comes(mind):
    def unavailable():
        raise ModelUnavailableError("no network")

    models = mind.engine.models
    real, models.embedder = models.embedder, Lazy(unavailable)
    mind.import_records(chats("q", PRODUCT[:1]) + chats("c", COOKING))
    mind.call("remember", text="The logo is green", project="Quillfeather")
    assert set(places(mind).values()) == {"Quillfeather", None}
    models.embedder = real
    mind.settle()
    assert places(mind)["c0"] == "Cooking"


def test_a_second_project_later_in_the_chat_takes_the_naming_back(mind):
    for project in ("Quillfeather", "Brambleworks"):
        mind.call("remember", text=f"{project} has a green logo", project=project)
    mind.import_records(chat("a", "2026-03-01", PRODUCT[0]))
    assert stored(mind, "a").scope
    mind.import_records(chat("a", "2026-03-01", PRODUCT[0], "Monthly.", "And Brambleworks?"))
    assert stored(mind, "a").scope is None


def test_pasted_text_and_the_assistant_name_nothing(mind):
    mind.call("remember", text="The logo is green", project="Quillfeather")
    mind.import_records(chat("a", "2026-03-01", "What is this?\n```\nquillfeather 1.2\n```", "Quillfeather."))
    assert places(mind) == {"a": None}


def test_a_chat_joins_the_project_that_it_resembles(mind):
    bees = ["When do I inspect a beehive for swarm cells?", "How do I treat my bees for varroa mites?"]
    loose = ["Should I feed the bees in my hive before winter?", COOKING[0]]
    mind.import_records(chats("k", bees, project="Top field") + chats("a", loose))
    assert [places(mind)[key] for key in ("a0", "a1")] == ["Top field", None]
    assert stored(mind, "a0").scope is None


def test_moves_renames_and_merges_stand(mind):
    mind.import_records(chats("cook", COOKING[:3]) + chats("pet", PETS) + chats("quill", PRODUCT))
    mind.call("rename_project", project="Cooking", name="Suppers")
    mind.call("merge_projects", drop="Pets", keep="Suppers")
    mind.call("move", id="cook0")
    mind.call("move", id="quill0", project="Admin")
    mind.import_records(
        chats("cook", COOKING)
        + chats("pet", [*PETS, "How do I train my dog to sit?"])
        + chats("k", ["Fix the build"], project="Quillfeather")
    )
    found = places(mind)
    assert [found[key] for key in ("cook0", "quill0", "cook3", "pet3")] == [
        None,
        "Admin",
        "Suppers",
        "Suppers",
    ]
    assert set(found.values()) == {None, "Admin", "Suppers", "Quillfeather"}


def test_no_project_claims_a_chat_out_of_a_private_one(mind):
    mind.import_records(chats("c", [*COOKING[:3], "Which cake recipe suits the Quillfeather launch dinner?"]))
    mind.call("visibility", target="Cooking", level="private")
    mind.call("remember", text="The logo is green", project="Quillfeather")
    assert places(mind)["c3"] == "Cooking"


def chatgpt_export(folder, projects):
    def record(key, gizmo, text):
        message = {"id": key, "author": {"role": "user"}, "create_time": 1772000000}
        message["content"] = {"content_type": "text", "parts": [text]}
        mapping = {key: {"id": key, "parent": None, "children": [], "message": message}}
        return {"id": key, "title": "", "gizmo_id": gizmo, "current_node": key, "mapping": mapping}

    records = [record(f"{g}{n}", g, text) for g, texts in projects.items() for n, text in enumerate(texts)]
    (folder / "conversations.json").write_text(json.dumps(records), encoding="utf-8")
    return folder / "conversations.json"


def test_chatgpt_projects_are_named_from_their_content(mind, tmp_path):
    mind.import_paths(chatgpt_export(tmp_path, {"g-p-1": COOKING, "g-p-2": PRODUCT, "g-p-3": ["hello"]}))
    named = set(places(mind).values())
    assert {name.rstrip(" 23") for name in named} == {"Cooking", "Quillfeather", "Untitled project"}

    # A guessed name limits nothing, and a name that the person gave is kept.
    mind.call("rename_project", project=max(named), name="Greetings")
    mind.import_paths(chatgpt_export(tmp_path, {"g-p-3": ["hello", *PETS]}))
    mind.import_records(chats("a", ["Who should Quillfeather charge more?"]))
    assert set(places(mind).values()) == {"Cooking", "Quillfeather", "Greetings"}
    assert stored(mind, "a0").scope is None


def test_sketches_follow_erasure_and_the_embedder(mind):
    german = "Wie lange muss ich ein Hähnchen mit Kartoffeln im Ofen braten und was ist dazu die beste Soße?"
    mind.import_records(chats("cook", COOKING) + chats("de", [german]))
    sketches = mind.engine.store.table(Sketches)
    assert places(mind)["de0"] is None
    mind.call("remove", conversation="cook0")
    mind.settle()
    assert sketches.count() == 4
    before = {sketch.id: sketch.vector.tobytes() for sketch in sketches.all()}

    mind.call("embedder", use="multilingual")
    assert set(places(mind).values()) == {"Cooking"}
    assert all(sketch.vector.tobytes() != before.get(sketch.id) for sketch in sketches.all())


def test_nothing_is_sketched_until_a_chat_needs_a_place(mind):
    mind.import_records(chats("cook", COOKING[:-1], project="Suppers"))
    sketches = mind.engine.store.table(Sketches)
    assert sketches.all() == []
    mind.import_records(chats("loose", COOKING[-1:]))
    assert len(sketches.all()) == len(COOKING)


def test_nothing_to_do_is_one_query(mind, monkeypatch):
    mind.import_records(chats("c", COOKING))
    mind.settle()
    mind.engine.background.stop()
    database, asked = mind.engine.store.projects._db, []
    rows = database.rows
    monkeypatch.setattr(database, "rows", lambda sql, *values: asked.append(sql) or rows(sql, *values))
    assert not mind.engine.grouping.some_conversations()
    assert len([sql for sql in asked if "projects" in sql or "sketches" in sql]) == 1
