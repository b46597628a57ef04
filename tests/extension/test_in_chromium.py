"""The real extension in Chromium, between stand-ins for the three sites and a real owner."""

import os

import pytest
from playwright.sync_api import sync_playwright

from extension.chrome import CHROMIUM, Chrome
from extension.sites import HOSTS, Sites
from mindgraph.client import Client
from mindgraph.model.places import Profile
from product import eventually, run, run_json

pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH: `apt install chromium`"),
]

START_PAGES = {"chatgpt": "/", "claude": "/new", "gemini": "/u/1/app"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One owner and one browser. Each test has chats of its own, and leaves the browser paired."""
    folder, owner = tmp_path_factory.mktemp("chromium"), Client(Profile.named("browser"))
    sites = Sites(folder)
    try:
        connected = run_json("connect", "chrome", "--profile", "browser")
        with sync_playwright() as playwright:
            chrome = Chrome(playwright, folder / "profile", connected["path"], sites.server_port)
            chrome.read("Not paired yet")
            chrome.enter_code(connected["code"].lower())
            chrome.read("Capturing")
            yield owner, sites, chrome, dict(os.environ)
            chrome.close()
    finally:
        sites.shutdown()
        sites.server_close()
        owner.stop()


@pytest.fixture
def owner(shared, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "MINDGRAPH_HOME"):
        monkeypatch.setenv(name, shared[3][name])
    monkeypatch.setenv("MINDGRAPH_PROFILE", "browser")
    return shared[0]


@pytest.fixture
def sites(shared):
    yield shared[1]
    shared[1].may_finish.set()
    shared[1].reset()


@pytest.fixture
def chrome(shared, owner, sites):
    yield shared[2]
    shared[2].tab.goto("about:blank")
    shared[2].rest()
    shared[2].popup.evaluate(
        "import('../worker/state.js').then(({update}) => update(state => { state.awaited = {} }))"
    )


def texts(owner, title):
    """Gemini's chats are named by their first prompt."""
    for chat in owner.call("conversations", limit=1000)["conversations"]:
        if chat["title"] == title:
            return [message["text"] for message in owner.call("show", id=chat["id"])["messages"]]
    return []


def arrives(owner, turns):
    eventually(lambda: texts(owner, turns[0]) == turns)


def pass_by(chrome, sites, owner, site, title):
    """A chat that is captured, by when any earlier one would have been."""
    chrome.visit(site, sites.hold(site, title, [title, "Noted."]))
    arrives(owner, [title, "Noted."])
    chrome.rest()


@pytest.mark.parametrize("site", HOSTS)
def test_a_streamed_reply_is_captured_once_it_is_complete(chrome, sites, owner, site):
    prompt, reply = f"Which kiln suits {site}? 🏺", "An electric one, since the studio has no flue."
    sites.prepare_reply(site, prompt, reply)
    chrome.visit(site, START_PAGES[site])
    chrome.say(prompt)
    eventually(lambda: sites.reads)
    chrome.rest()
    assert texts(owner, prompt) == []
    sites.may_finish.set()
    arrives(owner, [prompt, reply])


@pytest.mark.parametrize("site", HOSTS)
def test_old_chats_are_captured_when_opened_and_on_moving_within_the_page(chrome, sites, owner, site):
    long = [f"Glaze {number} on {site}" for number in range(10)]
    short = [f"Slip on {site}", "Thin it."]
    chrome.visit(site, sites.hold(site, long[0], long))
    arrives(owner, long)
    chrome.move_to(sites.hold(site, short[0], short))
    arrives(owner, short)
    chrome.read("just now")


def test_a_reply_that_ends_after_the_person_has_moved_on(chrome, sites, owner):
    sites.prepare_reply("claude", "How hot is cone six?", "About 1,220 degrees.")
    chrome.visit("claude", "/new")
    chrome.say("How hot is cone six?")
    chrome.move_to("/recents")
    sites.may_finish.set()
    arrives(owner, ["How hot is cone six?", "About 1,220 degrees."])


def test_a_reply_whose_tab_was_closed_is_read_when_the_site_is_next_open(chrome, sites, owner):
    sites.prepare_reply("claude", "Why did it crack?", "It dried too fast.")
    chrome.visit("claude", "/new")
    chrome.say("Why did it crack?")
    eventually(lambda: sites.reads)
    chrome.rest()
    chrome.tab.goto("about:blank")
    sites.may_finish.set()
    chrome.ring_alarms()
    eventually(lambda: not chrome.popup.evaluate("chrome.alarms.getAll()"))
    chrome.visit("claude", "/new")
    arrives(owner, ["Why did it crack?", "It dried too fast."])


def test_a_regenerated_reply_takes_the_place_of_the_first(chrome, sites, owner):
    chrome.visit("chatgpt", sites.hold("chatgpt", "Name a clay", ["Name a clay", "Stoneware."]))
    arrives(owner, ["Name a clay", "Stoneware."])
    sites.prepare_reply("chatgpt", "Name a clay", "Porcelain.")
    sites.may_finish.set()
    chrome.say("Name a clay")
    arrives(owner, ["Name a clay", "Porcelain."])


def test_an_alarm_stands_in_for_a_stream_that_was_renamed(chrome, sites, owner):
    earlier = ["Wedge or not?", "Wedge."]
    chrome.visit("claude", sites.hold("claude", earlier[0], earlier))
    arrives(owner, earlier)
    sites.prepare_reply("claude", earlier[0], "Ten minutes.", earlier=earlier, stream="/api/v9/talk")
    sites.may_finish.set()
    chrome.say("How long?")
    chrome.tab.get_by_text("Ten minutes.").wait_for()
    eventually(lambda: chrome.state["awaited"])
    chrome.end_worker()
    chrome.ring_alarms()
    arrives(owner, [*earlier, "How long?", "Ten minutes."])


def test_chatgpt_is_read_page_by_page_when_it_throttles_the_tree(chrome, sites, owner):
    turns = [f"Firing {number}" for number in range(6)]
    sites.throttles_tree = True
    chrome.visit("chatgpt", sites.hold("chatgpt", turns[0], turns))
    arrives(owner, turns)


def test_temporary_chats_are_never_captured(chrome, sites, owner):
    for site, page, address in (
        ("chatgpt", "/?temporary-chat=true", "/c/one?temporary-chat=true"),
        ("claude", "/new?incognito", "/new?incognito"),
        ("gemini", "/u/1/app", None),
    ):
        sites.prepare_reply(site, "A secret", "It is safe.", address=address)
        sites.may_finish.set()
        chrome.visit(site, page)
        if site == "gemini":
            chrome.tab.locator("main").evaluate("main => main.classList.add('is-temporary-chat')")
        chrome.say("A secret")
        chrome.tab.get_by_text("It is safe.").wait_for()
        chrome.open_popup()
        chrome.read("Temporary, so it is left out")
    chrome.rest()
    assert sites.reads == []

    for site, flag in (("chatgpt", "is_temporary_chat"), ("claude", "is_temporary")):
        path = sites.hold(site, "A secret", ["A secret", "Only its record says so."])
        key = path.rpartition("/")[2]
        sites.chats[key][flag] = True
        chrome.visit(site, path)
        eventually(lambda key=key: key in sites.reads)
        chrome.rest()  # leaving the page would cut the reading short
    pass_by(chrome, sites, owner, "gemini", "No secret")
    assert texts(owner, "A secret") == []
    assert not chrome.state["awaited"]


def test_the_extension_is_barred_from_incognito_and_from_other_sites(chrome):
    assert chrome.popup.evaluate("chrome.runtime.getManifest().incognito") == "not_allowed"
    granted = chrome.popup.evaluate("chrome.permissions.getAll()")
    assert set(granted["origins"]) == {
        "http://127.0.0.1/*",
        *(f"https://{host}/*" for host in HOSTS.values()),
    }
    assert set(granted["permissions"]) == {"alarms", "scripting", "storage"}


def test_one_chat_and_one_site_are_paused(chrome, sites, owner):
    path = sites.hold("claude", "Rent", ["Rent", "Due monthly."])
    chrome.visit("claude", path)
    arrives(owner, ["Rent", "Due monthly."])
    chrome.open_popup()
    for name in ("This chat", "Gemini"):
        chrome.popup.get_by_role("switch", name=name).click()
    eventually(lambda: len(chrome.state["paused"]) == 2)
    sites.reads.clear()
    for site, title in (("claude", "Rent"), ("gemini", "Wages")):
        sites.prepare_reply(site, title, "Kept quiet.")
        sites.may_finish.set()
        chrome.visit(site, START_PAGES[site])
        chrome.say(title)
        chrome.tab.get_by_text("Kept quiet.").wait_for()
    pass_by(chrome, sites, owner, "claude", "Not paused")
    assert len(set(sites.reads)) == 1
    assert (texts(owner, "Rent"), texts(owner, "Wages")) == (["Rent", "Due monthly."], [])

    chrome.popup.get_by_role("switch", name="Gemini").click()
    eventually(lambda: "gemini" not in chrome.state["paused"])
    pass_by(chrome, sites, owner, "gemini", "Resumed")


def test_chats_wait_sealed_while_the_owner_is_down_and_outlast_the_browser(chrome, sites, owner):
    owner.stop()
    first, second = ["Celadon recipe", "Feldspar and whiting."], ["Tenmoku recipe", "More iron."]
    chrome.visit("chatgpt", sites.hold("chatgpt", first[0], first))
    eventually(lambda: chrome.badge == "1")
    first += ["In reduction?", "Yes."]
    chrome.visit("chatgpt", sites.hold("chatgpt", first[0], first))
    eventually(lambda: len(sites.reads) >= 2)
    chrome.rest()
    chrome.visit("gemini", sites.hold("gemini", second[0], second))
    chrome.read("2 chats will be delivered")
    chrome.close()
    files = [path for path in chrome.folder.glob("*/Local Extension Settings/**/*") if path.is_file()]
    assert files
    assert not any(b"recipe" in path.read_bytes() for path in files)

    chrome.start()
    chrome.read("MindGraph is not answering")
    chrome.rest()
    chrome.end_worker()
    owner.call("status")
    chrome.ring_alarms()
    arrives(owner, first)
    arrives(owner, second)
    eventually(lambda: chrome.badge == "")


def test_the_queue_is_bounded_and_says_what_it_lost(chrome):
    """The noise repeats too seldom for gzip. Nothing is delivered meanwhile, since the lock is held."""
    kept = chrome.popup.evaluate(
        """navigator.locks.request("delivery", async () => {
            const { enqueue, discard } = await import("../worker/queue.js");
            const { update } = await import("../worker/state.js");
            const block = String.fromCharCode(...crypto.getRandomValues(new Uint8Array(60e3)));
            const noise = (count) => btoa(block).repeat(count);
            for (const [id, count] of [["a", 36], ["b", 36], ["huge", 75], ["c", 36]]) {
                await enqueue({ site: "claude", id, account: "" }, { noise: noise(count) });
            }
            const slots = (await chrome.storage.local.getKeys()).filter((key) => key !== "state");
            await update(async (state) => { for (const id of "bc") await discard(state, `claude/${id}`) });
            return slots;
        })"""
    )
    assert sorted(kept) == ["envelope/claude/b", "envelope/claude/c"]
    chrome.read("2 chats could not be delivered")
    chrome.popup.get_by_role("button", name="Dismiss").click()
    eventually(lambda: not chrome.state["dropped"])


@pytest.mark.parametrize("change", ["another shape", "unreadable words", "refusals"])
def test_a_changed_site_shows_on_the_badge_and_in_the_app(chrome, sites, owner, change):
    chrome.visit("claude", "/new")
    for number in range(3 if change == "refusals" else 1):
        assert chrome.badge == ""  # a deleted chat or two is no cause for alarm
        key = f"changed-{number}"
        sites.chats[key] = {
            "another shape": {"turns": []},
            "unreadable words": {"chat_messages": [{"sender": "human", "body": "Hello"}]},
            "refusals": 404,
        }[change]
        chrome.move_to(f"/chat/{key}")
        eventually(lambda key=key: key in sites.reads)
        chrome.rest()
    chrome.read("Capture from Claude has stopped working")
    eventually(lambda: chrome.badge == "!")
    (warning,) = eventually(lambda: owner.call("status")["browser_warnings"])
    assert "Claude" in warning

    pass_by(chrome, sites, owner, "claude", f"After {change}")
    eventually(lambda: chrome.badge == "" and not owner.call("status")["browser_warnings"])


def test_a_page_cannot_use_the_capture_route(chrome, sites, owner):
    route = f"http://127.0.0.1:{owner.address().port}/browser/capture"
    chrome.context.grant_permissions(["local-network-access"])
    chrome.visit("chatgpt", "/")
    with chrome.tab.expect_response(route) as answered:
        chrome.tab.evaluate("url => { fetch(url, {method: 'POST', mode: 'no-cors'}) }", route)
    assert answered.value.status == 403


def test_a_wrong_or_revoked_token_captures_nothing_until_the_browser_is_paired_again(chrome, sites, owner):
    turns = ["Raku outdoors?", "Always."]
    chrome.popup.evaluate(
        "import('../worker/state.js').then(({update}) => update(state => { state.link.token = 'wrong' }))"
    )
    chrome.visit("claude", sites.hold("claude", turns[0], turns))
    chrome.read("No longer paired")
    eventually(lambda: chrome.badge == "!")
    assert texts(owner, turns[0]) == []

    code = owner.call("connect_browser")["code"]
    for wrong, told in (("hello", "A code has three parts"), (code[:-4] + "0000", "That is not the code")):
        chrome.enter_code(wrong)
        chrome.read(told)
    chrome.enter_code(code)
    arrives(owner, turns)

    assert "Chromium on Linux" in run("browsers").stdout
    assert len(run_json("connect", "chrome", "--remove")["revoked"]) == 2
    chrome.open_popup()
    chrome.read("No longer paired")
    chrome.enter_code(owner.call("connect_browser")["code"])
    chrome.read("Capturing")
