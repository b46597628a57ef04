"""Frame rate, picking and stalls of the brain, in a real window the size of the app's.

    xvfb-run -a -s "-screen 0 1700x1100x24" python benchmarks/brain.py [COUNT ...]

CPU time is that of the whole process, so it adds up the threads of software OpenGL.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from mindgraph_desktop.brain import BrainView, Scene, prepare_opengl

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from invented_brain import Growing


def clocks():
    return time.perf_counter(), time.process_time()


def run_until(is_done, each_ms=1):
    """Runs the event loop, and returns the longest that it was held up, in wall and CPU ms."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=each_ms), [clocks()]

    def tick():
        ticks.append(clocks())
        if is_done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(ticks, axis=0).max(0) * 1e3


def run_for(seconds):
    end = time.perf_counter() + seconds
    return run_until(lambda: time.perf_counter() > end)


def orbit(view, frames):
    """Wall and CPU ms a frame."""
    camera, times = view.stage.camera, []

    def swapped():
        times.append(clocks())

    def turn():
        camera.jump(camera.pose.turned(0.4, 0))
        return len(times) > frames

    view.canvas.drawn.connect(swapped)
    run_until(turn, each_ms=0)
    view.canvas.drawn.disconnect(swapped)
    return np.diff(times, axis=0).mean(0) * 1e3


def measure_motion(view, where):
    orbit(view, 25)  # the detail adapts
    wall, cpu = orbit(view, 40)
    began = time.perf_counter()
    stall = run_until(lambda: view.is_at_rest)
    print(
        f"  {where}: {1000 / wall:.1f} frames a second ({wall:.0f} ms, CPU {cpu:.0f} ms); "
        f"drawn in full after {time.perf_counter() - began:.1f} s, "
        f"longest stall {stall[0]:.0f} ms (CPU {stall[1]:.0f} ms)"
    )


def measure(count):
    print(f"{count:,} memories")
    brain = Growing(count)
    brain.place(np.arange(count - 400))
    replies = [json.dumps(brain.reply(np.arange(count - late))) for late in range(400, -1, -100)]
    began = time.process_time()
    scenes = [Scene(json.loads(reply)) for reply in replies]
    print(f"  decoding a scene, off the UI thread: CPU {(time.process_time() - began) / 5 * 1e3:.0f} ms")

    window = QWidget()
    window.resize(1600, 1000)
    view = BrainView(window)
    view.setGeometry(252, 56, 1008, 840)
    view.labels_wanted.connect(lambda ids: view.set_labels({i: f"The words of memory {i}" for i in ids}))
    view.set_scene(scenes[0])
    window.show()
    wall, cpu = run_until(lambda: view.is_at_rest)
    print(f"  opening, with shaders to compile: longest stall {wall:.0f} ms (CPU {cpu:.0f} ms)")

    stalls = []
    for scene in scenes[1:]:
        QTimer.singleShot(5, lambda scene=scene: view.set_scene(scene))
        stalls.append(run_for(0.8))
    stalls.append(run_until(lambda: view.is_at_rest))
    wall, cpu = np.max(stalls, axis=0)
    print(f"  scenes arriving: longest stall {wall:.0f} ms (CPU {cpu:.0f} ms)")

    measure_motion(view, "whole brain")
    began, sight = time.perf_counter(), view.stage.sight
    for x, y in np.random.default_rng(0).uniform(200, 700, (200, 2)).tolist():
        sight.pick(x, y)
    print(f"  picking: {(time.perf_counter() - began) / 200 * 1e3:.2f} ms")

    view.select(scenes[-1].ids[count // 2])
    view.fly_to_memory(scenes[-1].ids[count // 2])
    run_until(lambda: view.is_at_rest)
    measure_motion(view, "inside")

    run_for(0.5)
    frames = []
    view.canvas.drawn.connect(lambda: frames.append(None))
    run_for(1)
    print(f"  frames in a second at rest: {len(frames)}")
    window.close()


if __name__ == "__main__":
    prepare_opengl()
    application = QApplication([])
    for size in [int(word) for word in sys.argv[1:]] or [10_000, 100_000]:
        measure(size)
