"""The picture's two layers. Each keeps its last full drawing, and shows a draft while that does not fit."""

from functools import cached_property

import numpy as np
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from PySide6.QtGui import QImage

from mindgraph_desktop.brain.lens import Floats, Lens
from mindgraph_desktop.brain.render import marks
from mindgraph_desktop.brain.render.brushes import Brushes, ShellBrush
from mindgraph_desktop.brain.render.pace import Pace
from mindgraph_desktop.brain.render.tools import Sheet, Steps
from mindgraph_desktop.brain.sight import Sight
from mindgraph_desktop.brain.stage import Stage

_FACES_A_STEP, _LINES_A_STEP, _SPRITES_A_STEP = 5000, 800, 1200
_SKY_SHRINK = 8


class Studio:
    """What the layers share."""

    def __init__(self, stage: Stage, pace: Pace) -> None:
        self.stage = stage
        self.pace = pace
        self.screen = Sheet()
        self.brushes = Brushes()
        self.easel = Sheet(has_depth=True)

    def begin_smooth(self, lens: Lens) -> None:
        self.easel.begin(lens.device_size, samples=4 if lens.pixel_ratio < 1.75 else 0)


class GlassLayer(GLGraphicsItem):
    """The sky, the lobes' haze and the shell."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._sky, self._draft, self._inset = (
            Sheet(is_deep=True),
            Sheet(has_depth=True),
            Sheet(has_depth=True),
        )
        self._full, self._spare = Sheet(), Sheet()
        self._drawn: tuple[Lens, Floats] | None = None
        self._mixed = Sheet()
        self._drafted: tuple[Lens, Floats] | None = None
        self._sky_of: Sight | None = None

    @property
    def is_finished(self) -> bool:
        return self._is_like_now(self._drawn)

    def paint(self) -> None:
        studio, sight = self._studio, self._studio.stage.sight
        lens, appearance = sight.lens, sight.appearance
        if sight is not self._sky_of:
            self._sky_of = sight
            self._sky.begin((lens.width // _SKY_SHRINK + 1, lens.height // _SKY_SHRINK + 1))
            studio.brushes.sky()
            studio.brushes.sprites(lens, marks.hazes(sight))
        fits = self._drawn is not None and self._drawn[0] == lens
        if not (fits or self._is_like_now(self._drafted)):
            self._drafted = (lens, appearance.tint)
            shrink = studio.pace.shell_resolution
            self._draft.begin((int(lens.width * shrink) + 1, int(lens.height * shrink) + 1))
            self._coarse.draw(lens, appearance.tint, self._coarse.faces(lens))
        # The shell fades away as the eye passes through it.
        strength = abs(1 - 2 * lens.pose.inside) * (0.3 + 0.7 * min(lens.pose.distance / 4.5, 1) ** 1.5)
        if lens.pose.is_inside:
            strength = 2 * lens.pose.inside - 1
        if appearance.hits is not None or appearance.is_neighbourhood:
            strength *= 0.6
        clearing = 0.65 * lens.pose.inside
        if fits:
            studio.screen.resume()
            studio.brushes.glass(self._sky, self._full, strength, clearing)
        else:  # mixed while small, which costs half
            self._mixed.begin(self._draft.size)
            studio.brushes.glass(self._sky, self._draft, strength, clearing)
            studio.screen.resume()
            studio.brushes.copy(self._mixed)

    def refine(self) -> Steps:
        sight = self._studio.stage.sight
        lens, tint, easel = sight.lens, sight.appearance.tint, self._studio.easel
        faces = self._fine.faces(lens)
        yield
        self._studio.begin_smooth(lens)
        for start in faces[:: self._studio.pace.step(_FACES_A_STEP)]:
            yield
            easel.resume()
            self._fine.draw(lens, tint, faces[start : start + self._studio.pace.step(_FACES_A_STEP)])
        yield from easel.copy_to(self._spare)
        self._full, self._spare, self._drawn = self._spare, self._full, (lens, tint)

    def portrait(self, lens: Lens) -> QImage:
        """The shell alone, on black."""
        self._inset.begin(lens.device_size)
        self._coarse.draw(lens, self._studio.stage.display.appearance.tint, self._coarse.faces(lens))
        return self._inset.image()

    def _is_like_now(self, drawing: tuple[Lens, Floats] | None) -> bool:
        """A few more memories hardly change the tint, and are no reason to draw the shell again."""
        stage = self._studio.stage
        if drawing is None or drawing[0] != stage.lens:
            return False
        old, new = drawing[1], stage.display.appearance.tint
        return (
            old is new
            or float(np.abs((old - 0.6) * old[..., 3:] - (new - 0.6) * new[..., 3:]).mean()) < 0.003
        )

    @cached_property
    def _coarse(self) -> ShellBrush:
        return ShellBrush(is_draft=True)

    @cached_property
    def _fine(self) -> ShellBrush:
        return ShellBrush(is_draft=False)


class LightsLayer(GLGraphicsItem):
    """The edges and the memories."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._full, self._spare = Sheet(), Sheet()
        self.setDepthValue(1)
        self._drawn: tuple[Sight, int] | None = None

    @property
    def is_finished(self) -> bool:
        return self._drawn is not None and self._drawn[0] is self._studio.stage.sight

    def paint(self) -> None:
        stage, brushes, pace = self._studio.stage, self._studio.brushes, self._studio.pace
        sight, display = stage.sight, stage.display
        if self.is_finished or (
            self._drawn and (self._drawn[0].lens, self._drawn[1]) == (sight.lens, stage.epoch)
        ):
            brushes.light_from(self._full)
        else:
            brushes.lines(sight.lens, marks.edges(sight, pace.most_edges))
            brushes.sprites(sight.lens, marks.memories(sight, pace.most_memories), is_draft=True)
        brushes.sprites(
            sight.lens, marks.highlights(sight, display.selected, display.links, stage.effects.flares)
        )

    def refine(self) -> Steps:
        studio = self._studio
        sight, epoch = studio.stage.sight, studio.stage.epoch
        ends, step = marks.edges(sight), 2 * studio.pace.step(_LINES_A_STEP)
        studio.begin_smooth(sight.lens)
        for start in range(0, len(ends), step):
            yield
            studio.easel.resume()
            studio.brushes.lines(sight.lens, ends[start : start + step])
        yield from studio.easel.copy_to(self._spare)
        sprites, step = marks.memories(sight), studio.pace.step(_SPRITES_A_STEP)
        for start in range(0, len(sprites), step):
            yield
            self._spare.resume()
            studio.brushes.sprites(sight.lens, sprites[start : start + step])
        self._full, self._spare, self._drawn = self._spare, self._full, (sight, epoch)
