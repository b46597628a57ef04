"""How soon the window appears, how long a large import holds it up, and whether it rests.

    xvfb-run -a -s "-screen 0 1700x1100x24" python benchmarks/window.py [MEMORIES]

A stall is the gap between two ticks of a 1 ms timer. Its CPU time is the UI thread's own, which other
programs on the machine do not stretch; software OpenGL's threads count only towards wall time.
"""

import json
import subprocess
import sys
import time
from itertools import pairwise

import history
from measuring import throwaway_home

IMPORT_SECONDS = 90
REST_SECONDS = 3


def run_until(is_done):
    """Wall and CPU seconds of each turn of the event loop."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [(time.perf_counter(), time.thread_time())]

    def tick():
        ticks.append((time.perf_counter(), time.thread_time()))
        if is_done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(ticks)]


def open_window():
    from mindgraph.model.places import Profile
    from mindgraph_desktop.launch import start_qt
    from mindgraph_desktop.window import Window

    start_qt()
    window = Window(Profile.named())
    window.resize(1600, 1000)
    window.show()
    run_until(window.windowHandle().isExposed)
    return window


def opening():
    """From starting Python to a window on the screen."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--open"], stdout=subprocess.PIPE) as process:
        cpu = float(process.stdout.readline())
        return {"wall_s": round(time.perf_counter() - start, 2), "cpu_s": round(cpu, 2)}


def importing(window, path):
    state, deadline = window.state, time.monotonic() + IMPORT_SECONDS
    window.workspace.importing.start([str(path)])
    gaps = run_until(lambda: time.monotonic() > deadline or (state.scene.count > 1 and not state.is_busy))
    walls, cpus = zip(*gaps, strict=True)
    return {
        "seconds": round(sum(walls)),
        "memories_drawn": state.scene.count,
        "longest_stall_ms": round(max(walls) * 1000),
        "longest_stall_cpu_ms": round(max(cpus) * 1000),
        "stalls_over_100_ms": sum(wall > 0.1 for wall in walls),
    }


def resting(window):
    from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
    from PySide6.QtWidgets import QApplication

    class Paints(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    paints, loop, start = Paints(), QEventLoop(), time.process_time()
    QApplication.instance().installEventFilter(paints)
    QTimer.singleShot(REST_SECONDS * 1000, loop.quit)
    loop.exec()
    QApplication.instance().removeEventFilter(paints)
    return {
        "seconds": REST_SECONDS,
        "paints": paints.count,
        "cpu_ms": round((time.process_time() - start) * 1000),
    }


def main(memories):
    from mindgraph.client import Client
    from mindgraph.model.places import Profile

    with throwaway_home() as home:
        client = Client(Profile.named())
        try:
            client.call("remember", text="The benchmark starts with one memory")
            figures = {"opening": opening()}
            window = open_window()
            state, view = window.state, window.workspace.brain.view
            run_until(
                lambda: state.scene.count and not state.is_busy and state.runner.is_idle and view.is_at_rest
            )
            figures["resting"] = resting(window)
            figures["importing"] = importing(
                window, history.write(home / "history.jsonl", memories, 2 * memories)
            )
            window.close()
        finally:
            client.stop()
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    if sys.argv[1:] == ["--open"]:
        window = open_window()
        print(time.process_time(), flush=True)
        window.close()
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
