"""From an empty profile to a brain that can be clicked and searched."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import exports
from desktop import driving
from desktop.driving import LEFT, brightness, click_row, drop, keys, likeness, pixels, press, read, until
from mindgraph.model.places import Profile
from mindgraph_desktop.brain.palette import PROJECTS


def write_exports(folder):
    garden = ["I grow tomatoes and basil on my balcony in Porto. What feed do they need?", "Potash."]
    violin = ["I play the violin in a quartet every Thursday. Suggest a piece.", "Haydn."]
    shop = ["We decided to use Stripe for payments in the shop. Add the webhook.", "Done."]
    billing = ["Our invoices are always numbered per year. Fix the counter.", "Fixed."]
    return [
        exports.write_chatgpt_export(folder / "chatgpt.zip", [exports.chatgpt_chat("Balcony", garden)]),
        exports.write_claude_export(folder / "claude.zip", [exports.claude_chat("Quartet", violin)]),
        exports.write_claude_code_transcript(folder / "one.jsonl", shop, cwd="/home/ana/shop"),
        exports.write_claude_code_transcript(folder / "two.jsonl", billing, cwd="/home/ana/billing"),
    ]


def test_dropped_exports_become_a_brain_to_click_and_search(open_window, home, tmp_path):
    (home / ".codex/sessions").mkdir(parents=True)
    window = open_window(Profile.named(), brain=True)
    space, state, view = window.workspace, window.state, window.workspace.brain.view
    read(space, "Drop a ChatGPT or Claude export here")
    press(space.welcome, "Watch Codex")
    read(space.welcome, "Watching")
    press(space.welcome, "Connect Codex")
    read(space.welcome, "Connected")
    assert "mindgraph" in (home / ".codex/config.toml").read_text()

    assert drop(window, *write_exports(tmp_path))
    read(space, "Added 4 chats")
    until(
        lambda: (
            {"ChatGPT", "Claude", "Claude Code", "shop", "billing"} <= set(driving.titles(space.sidebar.list))
        )
    )
    assert not space.welcome.isVisible()

    def at_rest():
        until(lambda: not state.is_busy and state.runner.is_idle and view.is_at_rest)
        return pixels(view)

    picture, scene = at_rest(), state.scene
    for project in (project for project in scene.projects if project.name in ("shop", "billing")):
        memory = scene.ids[list(scene.project).index(scene.projects.index(project))]
        assert project.colour in PROJECTS
        assert likeness(picture, view.screen_position(memory), project.colour) > 0.7
        assert brightness(picture, view.screen_position(memory)) > 110

    stripe = scene.ids[list(scene.project).index([project.name for project in scene.projects].index("shop"))]
    QTest.mouseClick(view, LEFT, pos=view.screen_position(stripe).toPoint())
    read(space.inspector, "use Stripe for payments")
    read(space.inspector, "You · Claude Code")
    press(space.inspector, "Close")

    lit = brightness(at_rest(), view.screen_position(stripe))
    keys(window, "Ctrl+K")
    QTest.keyClicks(window.focusWidget(), "violin")
    best = until(lambda: driving.titles(space.results.list))[0]
    assert "violin" in best
    violin = space.results.list.rows[1].key[1]
    assert brightness(at_rest(), view.screen_position(violin)) > 0.8 * lit
    click_row(space.results.list, best)
    read(space.inspector, "You · Claude ·")
    at_rest()
    assert (view.screen_position(violin).toPoint() - view.rect().center()).manhattanLength() < 40

    keys(window, "Ctrl+S")
    driving.pick_path(window, tmp_path / "view.png")
    read(space, "Picture saved")
    assert QImage(str(tmp_path / "view.png")).size() == view.size()


def test_the_slider_takes_later_memories_out_of_the_brain(open_window, owner):
    window = open_window(owner.profile, brain=True)
    view, slider = window.workspace.brain.view, window.workspace.timeline.slider
    until(lambda: view.screen_position("sqlite") is not None and view.is_at_rest)
    place, before = view.screen_position("sqlite"), pixels(view)
    QTest.keyClick(slider, Qt.Key.Key_Home)
    until(lambda: window.state.runner.is_idle and view.is_at_rest)
    assert view.screen_position("sqlite") is None
    assert brightness(pixels(view), place) < 0.6 * brightness(before, place)
    press(window.workspace.timeline, "Play")
    until(lambda: view.screen_position("roses") is not None)
    keys(window, "Ctrl+T")
    assert window.state.moment is None
    assert driving.find_button(window.workspace.timeline, "Play")
