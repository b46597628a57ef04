"""The brain in a real window, with real clicks and keys, judged by its pixels."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from invented_brain import END, START, Growing
from mindgraph.model.errors import MindGraphError
from mindgraph_desktop.brain import Scene, opengl_available
from mindgraph_desktop.brain.lens import HOME
from mindgraph_desktop.brain.overlay import drawing
from mindgraph_desktop.brain.palette import GENERAL, project_colour
from mindgraph_desktop.brain.render.pace import Pace

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 60_000


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def light_at(view, point, reach=1):
    x, y = int(point.x()), int(point.y())
    return pixels(view.canvas.picture())[y - reach : y + reach + 1, x - reach : x + reach + 1].mean((0, 1))


def brightest(view, project=0):
    sight = view.stage.sight
    return sight.scene.ids[np.argmax(sight.gain * sight.radius * (sight.scene.project == project))]


def land(qtbot, view):
    qtbot.waitUntil(
        lambda: not (view.stage.camera.is_flying or view.stage.effects.is_running), timeout=PATIENCE
    )
    view.grab()


def most_linked(scene):
    typed = np.bincount(scene.edge_ends[scene.edge_kind > 0].ravel(), minlength=scene.count)
    return scene.ids[np.argmax(typed * np.isinf(scene.end_times))]


def assert_apart(targets):
    assert not [pair for pair in combinations(targets, 2) if pair[0].box.intersects(pair[1].box)]


def test_each_lobe_glows_in_its_colour_and_then_nothing_is_drawn(qtbot, view, scene):
    assert opengl_available()
    qtbot.waitUntil(lambda: view.is_at_rest, timeout=PATIENCE)
    colours = np.array([QColor(project.colour).getRgb()[:3] for project in scene.projects], float)
    for index in range(len(colours)):
        seen = sum(
            light_at(view, view.screen_position(scene.ids[r]))
            for r in np.flatnonzero(scene.project == index)[:20]
        )
        assert np.argmax([np.corrcoef(seen, colour)[0, 1] for colour in colours]) == index
    with qtbot.assertNotEmitted(view.canvas.changed, wait=400):
        pass


def test_an_empty_brain_is_blue_glass_at_any_size(view):
    view.set_scene(Scene.empty())
    view.fly_to_memory("gone")
    view.fly_to_project("gone")
    for size in ((240, 180), (700, 300)):
        view.resize(*size)
        picture = pixels(view.grab().toImage())
        red, _, blue = picture[picture.sum(2) > 120].mean(0)
        assert blue > 1.5 * red
    assert not view.buttons.isVisible()


def test_clicks_select_a_memory_a_project_or_nothing(qtbot, view):
    memory, clicked = brightest(view), []
    view.memory_clicked.connect(clicked.append)
    qtbot.mouseClick(view, LEFT, pos=view.screen_position(memory).toPoint())
    assert view.stage.display.selected == view.stage.sight.scene.row_of(memory)
    qtbot.mouseClick(view, LEFT, pos=QPoint(400, 600))
    assert clicked == [memory, ""]
    label = next(target for target in view.overlay.targets if target.project == "p1")
    with qtbot.waitSignal(view.project_clicked, check_params_cb=lambda project: project == "p1"):
        qtbot.mouseClick(view, LEFT, pos=label.box.center().toPoint())
    assert view.stage.camera.destination.distance < HOME.distance


def test_hovering_asks_for_the_words_and_shows_them(qtbot, view):
    memory, before = brightest(view), pixels(view.grab().toImage())
    with qtbot.waitSignal(view.labels_wanted, timeout=PATIENCE, check_params_cb=lambda ids: memory in ids):
        qtbot.mouseMove(view, view.screen_position(memory).toPoint())
    assert (np.abs(pixels(view.grab().toImage()) - before).sum(2) > 300).sum() > 100
    qtbot.mouseMove(view, QPoint(2, 2))


@pytest.mark.parametrize("button", [LEFT, Qt.MouseButton.RightButton])
def test_dragging_orbits_or_pans_and_is_no_click(qtbot, view, button):
    with qtbot.assertNotEmitted(view.memory_clicked):
        qtbot.mousePress(view, button, pos=QPoint(300, 300))
        qtbot.mouseMove(view, QPoint(380, 300))
        qtbot.mouseRelease(view, button, pos=QPoint(380, 300))
    pose = view.stage.camera.pose
    assert (pose.azimuth != HOME.azimuth, pose.centre != HOME.centre) == (button == LEFT, button != LEFT)


def test_scrolling_and_pinching_close_in_on_the_pointer(qtbot, view):
    memory = brightest(view)
    at = view.screen_position(memory)
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        NO_KEYS,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        at,
        at,
        at,
        0.3,
        QPointF(),
    )
    for event in (wheel, pinch):
        before = view.stage.camera.pose.distance
        QApplication.sendEvent(view, event)
        land(qtbot, view)
        assert view.stage.camera.pose.distance < 0.7 * before
        assert (view.screen_position(memory) - at).manhattanLength() < 2


def test_keys_fly_in_and_escape_and_history_retrace(qtbot, view):
    camera = view.stage.camera
    qtbot.keyPress(view, Qt.Key.Key_W)
    qtbot.waitUntil(lambda: camera.pose.distance < 3, timeout=PATIENCE)
    qtbot.keyRelease(view, Qt.Key.Key_W)
    flown = camera.pose
    qtbot.keyClick(view, Qt.Key.Key_Escape)
    assert camera.destination == HOME
    view.go_back()
    assert camera.destination == flown
    view.go_forward()
    assert camera.destination == HOME
    qtbot.mouseClick(view.buttons.closer, LEFT)
    assert camera.destination.distance < HOME.distance


def test_a_visit_centres_a_memory_and_calls_out_its_links_without_overlaps(qtbot, view, scene):
    memory = most_linked(scene)
    view.select(memory)
    view.fly_to_memory(memory)
    land(qtbot, view)
    assert (view.screen_position(memory) - QPointF(400, 310)).manhattanLength() < 1
    links = view.stage.display.links
    called_out = {memory, *(scene.ids[link.row] for link in links if link.kind != "related")}
    qtbot.waitUntil(
        lambda: called_out <= {target.memory for target in view.overlay.targets}, timeout=PATIENCE
    )
    assert_apart([target for target in view.overlay.targets if target.memory])
    picture = pixels(view.grab().toImage())[60:-60]
    for link in links[:2]:
        colour = QColor(drawing.palette.link_colour(link.kind)).getRgb()[:3]
        assert (np.abs(picture - colour).sum(2) < 50).sum() > 30
    view.reset_view()
    land(qtbot, view)
    assert np.array_equal(view.stage.sight.positions, scene.positions)


def test_forty_projects_have_labels_that_keep_apart_from_every_side(view):
    scene = Scene(Growing(500, 40).reply())
    view.set_scene(scene)
    assert len({project.colour for project in scene.projects}) == 40
    for turn in range(0, 360, 72):
        view.stage.camera.jump(HOME.turned(turn, turn / 8))
        view.grab()
        assert len(view.overlay.targets) >= 6
        assert_apart(view.overlay.targets)


def test_time_filters_and_neighbourhood_hide_memories(view, scene):
    def shown():
        return np.array([view.screen_position(memory) is not None for memory in scene.ids])

    memory = brightest(view)
    at = view.screen_position(memory)
    lit = light_at(view, at).sum()
    view.set_filter(projects=["p1"], sources=["chatgpt"])
    is_p1 = np.array([project.id == "p1" for project in scene.projects])[scene.project]
    assert np.array_equal(shown(), is_p1 & (scene.source == 0))
    assert light_at(view, at).sum() < lit / 2
    view.set_filter()
    view.set_time((START + END) / 2)
    assert np.array_equal(shown(), scene.times <= (START + END) / 2)
    view.set_time(None)
    view.select(memory)
    view.set_neighbourhood_only(True)
    assert 1 < shown().sum() < scene.count / 3


def test_a_memory_is_a_ghost_only_after_it_was_replaced(view, scene):
    row = int(np.argmin(scene.end_times))
    at = view.screen_position(scene.ids[row])
    heat = (np.arange(scene.count) == row).astype("f4")
    view.set_time(scene.end_times[row] - 1, heat)
    alive = light_at(view, at, 0).sum()
    view.set_time(scene.end_times[row], heat)
    assert light_at(view, at, 0).sum() < 0.7 * alive


def test_hits_are_lit_and_the_rest_dimmed(view, scene):
    cold, hot = scene.ids[np.argmin(scene.glow + np.isfinite(scene.end_times))], brightest(view, 1)
    before = [light_at(view, view.screen_position(memory), 2).sum() for memory in (cold, hot)]
    view.set_hits([cold, "unknown"])
    after = [light_at(view, view.screen_position(memory), 2).sum() for memory in (cold, hot)]
    assert after[0] > 1.3 * before[0]
    assert after[1] < 0.6 * before[1]


def test_new_and_recalled_memories_flare_and_fade(qtbot, view, scenes):
    view.set_scene(scenes[1])
    cold = scenes[1].ids[np.argmin(scenes[1].glow)]
    at = view.screen_position(cold)
    resting = light_at(view, at, 3).sum()
    view.pulse([cold])
    assert [sorted(flare.ids) for flare in view.stage.effects.flares] == [scenes[1].ids[400:], [cold]]
    qtbot.waitUntil(lambda: bool(light_at(view, at, 3).sum() > 1.3 * resting), timeout=PATIENCE)
    land(qtbot, view)
    assert not view.stage.effects.flares


def test_the_view_is_saved_as_a_png(view, tmp_path):
    view.save_png(tmp_path / "brain.png")
    saved = pixels(QImage(str(tmp_path / "brain.png")))
    assert saved.shape == (620, 800, 3)
    assert (saved.sum(2) > 600).sum() > 200
    with pytest.raises(MindGraphError, match="cannot be written"):
        view.save_png(tmp_path / "missing" / "brain.png")


def test_a_gpu_draws_the_full_look_in_motion(view):
    view.canvas.pace.is_full = True
    view.stage.camera.jump(HOME.turned(20, 0))
    view.canvas.picture()
    assert view.canvas.is_finished


def test_detail_follows_the_frame_time():
    pace = Pace(has_gpu=True)
    for seconds in (0.01, 0.3, 0.01):
        pace.note_moving_frame(seconds)
    assert pace.is_full
    for _ in range(30):
        pace.note_moving_frame(0.1)
    fewest = pace.most_memories
    for _ in range(30):
        pace.note_moving_frame(0.02)
    assert not pace.is_full
    assert pace.most_memories > 2 * fewest


@pytest.mark.parametrize("words", ["a few short words " * 12, "x" * 300, "🐝 蜂 " * 60])
def test_long_words_are_cut_to_fit(qapp, words):
    lines = drawing.fitted(words, drawing.Type(13), 200, 2)
    assert len(lines) == 2
    assert all(drawing.width_of(line, drawing.Type(13)) <= 201 and "\ufffd" not in line for line in lines)


def test_no_project_takes_the_colour_of_general():
    assert project_colour(None) == GENERAL not in {project_colour(slot) for slot in range(200)}
