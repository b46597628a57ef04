"""The time slider: the brain as of any date, over a histogram of when its memories were said."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QSlider

from mindgraph_desktop.look import theme
from mindgraph_desktop.look.icons import icon
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import column, frame, icon_button, row
from mindgraph_desktop.state import State
from mindgraph_desktop.wording import day, local, short_day

_STEPS = 2000
_DAY = 86_400
_PLAY_SECONDS = 16
_SIDE = 8  # room for the handle
_BAR_PITCH = 6
_BAR_FOOT, _BAR_HEIGHT, _TRACK, _TICKS = 60, 34, 69, 91  # from the top
_TICK_ROOM = 72
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 1200)


class Timeline(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedHeight(103)
        self._state = state
        self.slider = _Slider(state)
        self.play = icon_button("play", "Play", self.toggle_play, "plain")
        self.play.setObjectName("round")
        self.play.setFixedSize(38, 38)
        self._title, self._date = Label("", 15, weight=theme.BOLD), Label("", 12, theme.FAINT)
        words = frame(column(None, self._title, self._date, None, gap=0))
        words.setFixedWidth(104)
        self.setLayout(row(self.play, words, self.slider, gap=12, margins=(24, 0, 22, 0), grow=self.slider))
        self._playing = QTimer(self, interval=50)
        self._playing.timeout.connect(self._advance)
        self._played_from = 0.0
        self.slider.valueChanged.connect(lambda: state.set_moment(self.slider.moment))
        self.slider.actionTriggered.connect(lambda: self._set_playing(False))
        state.moment_changed.connect(self._show)
        state.scene_changed.connect(self._show)
        self._set_playing(False)

    def toggle_play(self) -> None:
        self._set_playing(not self._playing.isActive())

    def _set_playing(self, is_playing: bool) -> None:
        if is_playing:
            self._played_from = time.monotonic() - self.slider.value() % _STEPS / _STEPS * _PLAY_SECONDS
            self._playing.start()
        else:
            self._playing.stop()
        self.play.setIcon(icon("pause" if is_playing else "play", theme.TEXT))
        self.play.setAccessibleName("Pause" if is_playing else "Play")

    def _advance(self) -> None:
        self.slider.setValue(round((time.monotonic() - self._played_from) / _PLAY_SECONDS * _STEPS))
        if self.slider.value() == _STEPS:
            self._set_playing(False)

    def _show(self) -> None:
        moment = self._state.moment
        if moment is None and self.slider.value() != _STEPS:  # sent back to today from elsewhere
            self.slider.setValue(_STEPS)
            self._set_playing(False)
        when = local(self._state.scene.at if moment is None else moment)
        date = f"{when.day} {when:%b} {when.year}"
        self._title.setText("Today" if moment is None else date)
        self._date.setText(date if moment is None else "As it was then")
        self.slider.setAccessibleDescription("Today" if moment is None else day(moment))


class _Slider(QSlider):
    def __init__(self, state: State) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._state = state
        self._start, self._end = 0.0, 1.0
        self._counts: dict[tuple[int, str | None], np.ndarray] = {}
        self.setAccessibleName("Date")
        self.setRange(0, _STEPS)
        self.setValue(_STEPS)
        self.setSingleStep(_STEPS // 200)
        self.setPageStep(_STEPS // 12)
        self.setFixedHeight(103)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        state.scene_changed.connect(self._measure)
        state.focus_changed.connect(self.update)
        state.record_changed.connect(self.update)

    @property
    def moment(self) -> float | None:
        return (
            None
            if self.value() == _STEPS
            else self._start + self.value() / _STEPS * (self._end - self._start)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderPosition(round((event.position().x() - _SIDE) / (self.width() - 2 * _SIDE) * _STEPS))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        handle = self._x(self._end if self._state.moment is None else self._state.moment)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            self._draw_bars(painter, None, theme.BAR, handle)
            for project in self._state.scene.projects:
                if project.id == self._state.focus:
                    self._draw_bars(painter, project.id, project.colour, handle)
            for colour, end in ((theme.EDGE, self.width() - _SIDE), ("#8296BE", handle)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(_SIDE, _TRACK - 1.5, end - _SIDE, 3), 1.5, 1.5)
            painter.setBrush(QColor(theme.LINK if self.hasFocus() else "white"))
            painter.drawEllipse(QPointF(handle, _TRACK), 7, 7)
            painter.setFont(theme.font(11, theme.MEDIUM))
            painter.setPen(QColor(theme.FAINT))
            for seconds, name in self._ticks():
                if self._x(seconds) < self.width() - 36:
                    painter.drawText(QPointF(self._x(seconds), _TICKS), name)
            self._draw_history(painter)

    def _measure(self) -> None:
        scene = self._state.scene
        # A few wrong clocks must not squeeze all the rest into a corner.
        first = float(np.quantile(scene.times, 0.002, method="lower")) if scene.count else scene.at
        self._start, self._end = min(first, scene.at - 7 * _DAY), scene.at
        self._counts.clear()
        self.update()

    def _x(self, seconds: float) -> float:
        share = min(max((seconds - self._start) / (self._end - self._start), 0), 1)
        return _SIDE + share * (self.width() - 2 * _SIDE)

    def _histogram(self, project: str | None) -> np.ndarray:
        scene, bars = self._state.scene, max((self.width() - 2 * _SIDE) // _BAR_PITCH, 1)
        if (bars, project) not in self._counts:
            wanted = [n for n, each in enumerate(scene.projects) if project in (None, each.id)]
            times = np.clip(scene.times[np.isin(scene.project, wanted)], self._start, self._end)
            self._counts[bars, project] = np.histogram(times, bars, (self._start, self._end))[0]
        return self._counts[bars, project]

    def _draw_bars(self, painter: QPainter, project: str | None, colour: str, handle: float) -> None:
        whole, counts = self._histogram(None), self._histogram(project)
        pitch = (self.width() - 2 * _SIDE) / len(whole)
        for bar in np.flatnonzero(counts).tolist():
            height = max(_BAR_HEIGHT * (whole[bar] / whole.max()) ** 0.7 * counts[bar] / whole[bar], 2)
            left = round(_SIDE + bar * pitch)
            painter.setBrush(theme.tint(colour, 0.95 if left <= handle else 0.3))
            painter.drawRoundedRect(QRectF(left, _BAR_FOOT - height, 4, height), 1, 1)

    def _draw_history(self, painter: QPainter) -> None:
        """When the selected memory, and those before and after it, were said."""
        record, taken = self._state.record, -1.0
        for memory in record["history"] if record else ():
            x, name = (
                round(self._x(local(memory["valid_from"]).timestamp())) + 0.5,
                short_day(memory["valid_from"]),
            )
            painter.setPen(QPen(QColor(theme.FAINT), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(x, 10 if x > taken else 24), QPointF(x, _BAR_FOOT))
            width = painter.fontMetrics().horizontalAdvance(name)
            left = x + 6 if x + 6 + width < self.width() else x - 6 - width
            if left > taken:
                painter.setPen(QColor(theme.TEXT if memory["id"] == self._state.selected else theme.SOFT))
                painter.drawText(QPointF(left, 19), name)
                taken = left + width + 6

    def _ticks(self) -> Iterator[tuple[float, str]]:
        start, days = local(self._start), (self._end - self._start) / _DAY
        days_apart = days * _TICK_ROOM / max(self.width(), 1)
        if days < 75:
            for number in range(1, int(days) + 1, int(days_apart) + 1):
                midnight = start.replace(hour=0, minute=0) + timedelta(number)
                yield midnight.timestamp(), f"{midnight.day} {midnight:%b}"
            return
        step = next((step for step in _MONTH_STEPS if step * 30.4 >= days_apart), _MONTH_STEPS[-1])
        first = start.year * 12 + start.month
        for month in range(first + -first % step, first + int(days / 30.4) + 1, step):
            date = datetime(month // 12, month % 12 + 1, 1, tzinfo=start.tzinfo)
            yield date.timestamp(), str(date.year) if date.month == 1 else f"{date:%b}"
