"""The title, the legend, the hints and the inset. Each takes its space as it is painted."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from mindgraph_desktop.brain import palette
from mindgraph_desktop.brain.lens import Lens, Pose
from mindgraph_desktop.brain.overlay import drawing
from mindgraph_desktop.brain.overlay.drawing import Space, Target, Type
from mindgraph_desktop.brain.scene import SceneProject
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.look import theme
from mindgraph_desktop.wording import count, dotted

INSET_LENS = Lens(Pose((0, 0, -0.1), 4.6, -100, 10), 176, 132, pixel_ratio=2)

_CRUMB, _LAST_CRUMB, _BODY, _SMALL, _KEY = Type(13), Type(13, 600), Type(12), Type(11), Type(11, 500)
_BAR, _MARGIN, _BESIDE_BUTTONS = 34, 16, 60
_LOW, _NARROW = 520, 620
_KEYS = (("W A S D", "Fly"), ("Esc", "Zoom out"))


def title(painter: QPainter, sight: Sight, space: Space) -> None:
    appearance = sight.appearance
    memories = count(appearance.count, "memory")
    if appearance.count != sight.scene.count:
        memories = f"{appearance.count:,} of {count(sight.scene.count, 'memory')}"
    if appearance.hits is not None:
        rest = count(len(appearance.hits), "match")
    else:  # in a low picture the brain reaches up to this line
        rest = count(appearance.edge_count, "link") if sight.lens.height >= _LOW else ""
    name = "Neighbourhood" if appearance.is_neighbourhood else "Whole brain"
    end = drawing.text(painter, 24, 34, name, _LAST_CRUMB, theme.TEXT)
    end = drawing.text(painter, end + 11, 34, dotted(memories, rest), _BODY, theme.FAINT)
    space.take(QRectF(0, 0, end, 46))


def breadcrumb(painter: QPainter, sight: Sight, project: SceneProject | None, space: Space) -> list[Target]:
    crumbs: list[tuple[str, Type, str, str | None]] = [("Whole brain", _CRUMB, theme.SOFT, None)]
    if project:
        (name,) = drawing.fitted(" ".join(project.name.split()), _LAST_CRUMB, 200)
        crumbs.append((name, _LAST_CRUMB, project.colour, project.id))
    is_neighbourhood = sight.appearance.is_neighbourhood
    crumbs += [("Neighbourhood", _LAST_CRUMB, theme.TEXT, None)] * is_neighbourhood
    bar = QRectF(_MARGIN, 12, sum(drawing.width_of(words, style) + 26 for words, style, *_ in crumbs), _BAR)
    drawing.plate(painter, bar, corner=9)
    space.take(bar)
    x, targets = bar.x() + 13, list[Target]()
    for words, style, colour, goal in crumbs:
        if targets:
            drawing.text(painter, x - 16, 34, "›", _CRUMB, theme.FAINT)
        targets.append(
            Target(QRectF(x - 8, bar.y(), drawing.width_of(words, style) + 16, _BAR), project=goal)
        )
        x = drawing.text(painter, x, 34, words, style, colour) + 26
    return targets[:-1] if is_neighbourhood else targets


def heat_legend(painter: QPainter, lens: Lens, has_ghosts: bool, space: Space) -> None:
    y = lens.height - 32
    drawing.text(painter, 24, y + 4, "Cold", _SMALL, theme.FAINT)
    for step in range(5):
        centre = QPointF(60 + step * 14 + step * step * 0.6, y)
        drawing.disc(painter, centre, 2 + step * 1.5, theme.TEXT, 0.03 * step)
        drawing.disc(painter, centre, 1.2 + step * 0.7, theme.TEXT, 0.35 + step * 0.16)
    end = drawing.text(painter, 140, y + 4, "Hot", _SMALL, theme.FAINT)
    if has_ghosts and lens.width > 560:
        drawing.ring(painter, QPointF(end + 26, y), 3.5, theme.FAINT, 1, 1.2)
        end = drawing.text(painter, end + 37, y + 4, "No longer true", _SMALL, theme.FAINT)
    space.take(QRectF(0, y - 14, end, 46))
    hint = "Drag to orbit  ·  Scroll to fly in"
    start = lens.width - _BESIDE_BUTTONS - 6 - drawing.width_of(hint, _SMALL)
    if space.take_first([QRectF(start, y - 10, drawing.width_of(hint, _SMALL), 20)], 4):
        drawing.text(painter, start, y + 4, hint, _SMALL, theme.FAINT)


def link_legend(painter: QPainter, lens: Lens, kinds: set[str], space: Space) -> None:
    """The kinds that the selection has, and the keys if there is room for them too."""
    top = lens.height - _MARGIN - _BAR
    shown = [kind for kind in palette.LINKS if kind in kinds]
    bar = QRectF(_MARGIN, top, sum(drawing.width_of(kind, _BODY) + 44 for kind in shown) + 12, _BAR)
    if shown and space.take_first([bar], 0):
        drawing.plate(painter, bar, corner=9)
        x = bar.x() + 13
        for kind in shown:
            drawing.link(painter, [QPointF(x, top + 17.5), QPointF(x + 20, top + 17.5)], kind, 0.68)
            x = drawing.text(painter, x + 29, top + 22, kind, _BODY, theme.SOFT) + 15
    width = sum(drawing.width_of(key, _KEY) + drawing.width_of(does, _BODY) + 35 for key, does in _KEYS) + 6
    bar = QRectF(lens.width - _BESIDE_BUTTONS - width, top, width, _BAR)
    if space.take_first([bar], 2):
        drawing.plate(painter, bar, corner=9)
        x = bar.x() + 8
        for key, does in _KEYS:
            cap = QRectF(round(x) + 0.5, top + 7.5, round(drawing.width_of(key, _KEY)) + 14, 20)
            drawing.stroke(painter, theme.EDGE)
            painter.setBrush(QColor(theme.RAISED))
            painter.drawRoundedRect(cap, 5, 5)
            drawing.text(painter, x + 7.5, top + 22, key, _KEY, theme.SOFT)
            x = drawing.text(painter, cap.right() + 7, top + 22, does, _BODY, theme.SOFT) + 14


def inset(painter: QPainter, lens: Lens, portrait: QImage, colour: str, space: Space) -> list[Target]:
    box = QRectF(lens.width - _MARGIN - INSET_LENS.width, 12, INSET_LENS.width, INSET_LENS.height)
    if lens.height < 420 or lens.width < _NARROW or not space.take_first([box], 4):
        return []
    drawing.plate(painter, box, corner=9)
    frame = QPainterPath()
    frame.addRoundedRect(box.adjusted(1, 1, 0, 0), 9, 9)
    painter.save()
    painter.setClipPath(frame)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
    painter.drawImage(box, portrait)
    painter.restore()
    pose = lens.pose
    x, y, _ = INSET_LENS.project((pose.eye + pose.axes[2] * min(pose.distance, 0.6))[None])
    here = box.topLeft() + QPointF(
        float(x.clip(12, box.width() - 12)[0]), float(y.clip(12, box.height() - 12)[0])
    )
    drawing.disc(painter, here, 14, colour, 0.24)
    drawing.ring(painter, here, 8, palette.WHITE, 0.8, 1.2)
    drawing.disc(painter, here, 3.2, palette.WHITE)
    drawing.text(painter, box.x() + 11, box.bottom() - 10, "You are here", _SMALL, theme.SOFT)
    return [Target(box)]
