import pytest

from exports import jsonl, write, zipped
from mindgraph.sources.local_dates import local_date


def row(title, time, answer=None, product="Gemini Apps", **fields):
    answers = {"safeHtmlItem": [{"html": answer}]} if answer else {}
    return {
        "header": product,
        "title": title,
        "time": f"2026-01-02T{time}Z",
        "products": [product],
        **answers,
        **fields,
    }


def page(*rows):
    cells = "".join(
        f'<div class="outer-cell mdl-cell"><div class="mdl-grid">'
        f'<div class="header-cell"><p>{product}<br></p></div>'
        f'<div class="content-cell">{body}</div><div class="content-cell"></div>'
        f'<div class="content-cell"><b>Products:</b><br>&emsp;{product}</div></div></div>'
        for product, body in rows
    )
    return f"<html><head><style>{'.mdl-x{color:red}' * 20_000}</style></head><body>{cells}</body></html>"


def test_rows_group_by_link_or_by_pause(load):
    link = {"details": [{"url": "https://gemini.google.com/app/abc"}]}
    rows = [
        row("Prompted d", "20:00:00", **link),
        row("Prompted c", "12:00:00"),
        row("Gave feedback: good", "09:21:00"),
        row("Prompted b", "09:20:00"),
        row("Visited Gemini", "09:10:00", product="Chrome"),
        row("Prompted a", "09:00:00", "<ol><li><p>One</p></li><li>Two &amp; <b>three</b></li></ol>"),
        row("Prompted e", "08:00:00", **link),
    ]
    chats = [[message.text for message in chat.messages] for chat in load(rows).conversations]
    assert chats == [["e", "d"], ["a", "1. One\n2. Two & three", "b"], ["c"]]


@pytest.mark.parametrize(
    "prefix", ["Hai chiesto: ", "Requête\xa0: ", "Fråga\xa0", "Se ha preguntado ", "提示："]
)
def test_an_unknown_languages_prefix_is_learned(load, prefix):
    prompts = ["uno", "due: tre", "quattro", "cinque", "sei"]
    rows = [row(prefix + prompt, f"09:0{n}:00", "<p>Ok</p>") for n, prompt in enumerate(prompts)]
    rows += [row(f"{prefix}sette", "09:08:00"), row("Feedback inviato", "09:09:00")]
    assert load(rows).texts("user") == [*prompts, "sette"]


def test_the_page_and_the_json_give_the_same_messages(load):
    prompt = "Why did it fail at<br>Jan 1, 2026, 1:00:00 AM EST<br>&lt;here&gt;?"
    files = 'Attached 1 file.<br>-&nbsp; <a href="a.png">a.png</a>'
    body = f"Prompted\xa0{prompt}<br>{files}<br>Jan 2, 2026, 3:04:05\u202fPM EST<br><p>A leap.</p>"
    from_page = load(
        page(("Gemini Apps", body), ("Search", "Searched for Gemini<br>Jan 2, 2026, 3:04:05 PM EST"))
    )
    title = "Prompted Why did it fail at\nJan 1, 2026, 1:00:00 AM EST\n<here>?"
    assert from_page.messages == load([row(title, "20:04:05", "<p>A leap.</p>")]).messages != []


def test_a_row_with_an_unreadable_date_is_kept(load):
    assert load(page(("Gemini Apps", "Prompted Hi<br>some day<br><p>Hello</p>"))).texts() == ["Hi", "Hello"]


@pytest.mark.parametrize(
    "text",
    [
        "Mar 2, 2026, 3:04:05 PM GMT+05:30",
        "2 Mar 2026, 17:34:05 GMT+8",
        "2. 3. 2026 10:34:05 SEČ",
        "02.03.2026, 10:34:05 MEZ",
        "2 de março de 2026, 06:34:05 BRT",
        "2 мар. 2026 г., 12:34:05 MSK",
        "2026/03/02 18:34:05 JST",
        "2026. 3. 2. 오후 6:34:05 KST",
        "2026年3月2日 下午5:34:05 GMT+08:00",
        "2.3.2026 klo 11.34.05 EET",
        "16:34:05 GMT+7, 2 thg 3, 2026",
        "3/2/2026 at 1:34:05 AM PST",
    ],
)
def test_local_dates(text):
    assert local_date(text).isoformat() == "2026-03-02T09:34:05+00:00"


@pytest.mark.parametrize(
    "members",
    [
        {"Takeout/Gemini/gemini_gems_data.html": "<div></div>"},
        {"Activity/a.json": [row("Searched for x", "09:00:00", product="Search")]},
    ],
)
def test_the_wrong_takeout_says_what_to_tick(load, members):
    (problem,) = load(zipped(members)).problems
    assert problem.fatal and "My Activity" in problem.reason


SESSION = {"sessionId": "s", "projectHash": "h", "startTime": "2026-01-02T09:00:00Z"}


def said(id_, text, type_="user", **fields):
    return {"id": id_, "type": type_, "content": [{"text": text}], **fields}


def test_the_cli_log_is_replayed(load):
    lines = [
        SESSION,
        {"$set": {"messages": [said("0", "<session_context>OS</session_context>"), said("1", "One")]}},
        said("2", "", "gemini"),
        said("3", "Update ready", "info"),
        said("2", "Two", "gemini"),
        said("4", "Undone"),
        said("5", "Also undone", "gemini"),
        {"$rewindTo": "4"},
        said("6", "File text", displayContent=[{"text": "Read @a"}]),
    ]
    assert load(jsonl(lines)).texts() == ["One", "Two", "Read @a"]


def test_the_cli_log_wins_over_its_older_copy_and_finds_its_folder(found, tmp_path):
    write(tmp_path / "projects.json", {"projects": {"/srv/shop": "shop"}})
    write(tmp_path / "tmp/shop/chats/session-1.json", {**SESSION, "messages": [said("1", "Rewound")]})
    write(tmp_path / "tmp/shop/chats/session-1.jsonl", jsonl([SESSION, said("2", "Kept")]))
    write(
        tmp_path / "tmp/shop/chats/s/a.jsonl",
        jsonl([{**SESSION, "sessionId": "a", "kind": "subagent"}, said("1", "Go")]),
    )
    result = found(tmp_path)
    assert (result.texts("user"), result.texts("agent")) == (["Kept"], ["Go"])
    assert result.conversations[0].project.folder == "/srv/shop"
