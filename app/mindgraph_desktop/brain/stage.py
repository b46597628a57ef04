"""The models together, and the sight that follows from them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mindgraph_desktop.brain import viewpoints
from mindgraph_desktop.brain.camera import Camera
from mindgraph_desktop.brain.display import Display
from mindgraph_desktop.brain.effects import Effects
from mindgraph_desktop.brain.lens import Lens
from mindgraph_desktop.brain.scene import Scene
from mindgraph_desktop.brain.sight import Sight


class Stage(QObject):
    changed = Signal()  # anything that is drawn

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = widget
        self.camera = Camera(self)
        self.display = Display(self)
        self.effects = Effects(self)
        # Counts the changes that must show at once. A new scene can wait until it is drawn in full.
        self.epoch = 0
        self._sight: Sight | None = None
        self._fanned: tuple[str, ...] = ()  # the memory in the centre, and those linked to it
        self.display.scene_changed.connect(self._welcome)
        for cause in (self.camera.departed, self.display.selection_changed):
            cause.connect(self._fan_out)
        for abrupt in (self.display.appearance_changed, self.effects.glided):
            abrupt.connect(self._begin_epoch)
        for other in (self.camera.changed, self.display.selection_changed, self.effects.flared):
            other.connect(self.changed)

    @property
    def lens(self) -> Lens:
        widget = self._widget
        return Lens(
            self.camera.pose, max(widget.width(), 1), max(widget.height(), 1), widget.devicePixelRatioF()
        )

    @property
    def sight(self) -> Sight:
        """The same object for as long as it holds."""
        sight, lens = self._sight, self.lens
        appearance, positions = self.display.appearance, self.effects.positions
        if not (
            sight and sight.appearance is appearance and sight.positions is positions and sight.lens == lens
        ):
            sight = self._sight = Sight(appearance, positions, lens)
        return sight

    def _welcome(self, before: Scene) -> None:
        scene = self.display.scene
        self.effects.arrive(scene, before)
        centre = self._fanned[:1]
        if not np.array_equal(
            scene.positions[scene.rows_of(centre)], before.positions[before.rows_of(centre)]
        ):
            self._fanned = ()
            self.effects.lend(scene, {})
        self.epoch += not before.count
        self.changed.emit()

    def _fan_out(self) -> None:
        """On a visit to the selection, its links spread out around it until the camera leaves."""
        scene, row, pose = self.display.scene, self.display.selected, self.camera.destination
        if row is not None and pose.is_inside and np.allclose(scene.positions[row], pose.centre, atol=1e-4):
            rows = [link.row for link in self.display.links]
            if (fanned := tuple(scene.ids[each] for each in (row, *rows))) != self._fanned:
                self._fanned = fanned
                places = viewpoints.fanned(
                    scene.positions[rows],
                    replace(self.lens, pose=pose.moved(scene.positions[row], scene.close)),
                )
                self.effects.lend(scene, dict(zip(fanned[1:], places, strict=True)))
        elif self._fanned and not pose.is_inside:
            self._fanned = ()
            self.effects.lend(scene, {})

    def _begin_epoch(self) -> None:
        self.epoch += 1
        self.changed.emit()
