"""How much to draw in motion, going by how long frames take."""

from statistics import median

_SLOW, _QUICK = 0.044, 0.034  # seconds a frame
_AFFORDABLE = 0.02  # seconds for the full look
_FRAMES_TO_JUDGE = 3
_LEAST_DETAIL = 0.1


class Pace:
    def __init__(self, *, has_gpu: bool) -> None:
        self.is_full = has_gpu  # whether every frame gets the full look
        self._detail = 0.4
        self._frames: list[float] = []

    @property
    def shell_resolution(self) -> float:
        """In a few steps, since each change makes a new framebuffer."""
        return 0.4 if self._detail < 0.2 else 0.5 if self._detail < 0.5 else 0.7 if self._detail < 0.9 else 1

    @property
    def most_memories(self) -> int:
        return int(400 + 14_000 * self._detail)

    @property
    def most_edges(self) -> int:
        return int(7_000 * self._detail)

    def step(self, size: int) -> int:
        """How many things to draw between two looks at the clock."""
        return 2**30 if self.is_full else size

    def note_moving_frame(self, seconds: float) -> None:
        self._frames.append(seconds)
        if len(self._frames) < _FRAMES_TO_JUDGE:
            return
        usual, self._frames = median(self._frames), []
        if usual > _SLOW and self.is_full:
            self.is_full, self._detail = False, 1
        elif usual > _SLOW:
            self._detail = max(self._detail * max(_QUICK / usual, 0.5), _LEAST_DETAIL)
        elif usual < _QUICK:
            self._detail = min(self._detail * 1.12, 1)

    def note_full_drawing(self, seconds: float) -> None:
        self.is_full = seconds < _AFFORDABLE
