"""The models together, and the sight that follows from them."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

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
        self.display.scene_changed.connect(self._welcome)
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
        self.effects.arrive(self.display.scene, before)
        self.epoch += not before.count
        self.changed.emit()

    def _begin_epoch(self) -> None:
        self.epoch += 1
        self.changed.emit()
