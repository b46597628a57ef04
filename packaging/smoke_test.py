"""Tries a built app as a person would, in an empty home and with no Python on PATH.

    python packaging/smoke_test.py dist/MindGraph        (on macOS, dist/MindGraph.app)

Models are downloaded, unless MINDGRAPH_MODELS names a folder that has them.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LARGEST = 600 * 10**6
PATIENCE = 300  # seconds
FACT = "We decided to use SQLite for the Ledgerly app, since it has to work offline."
FEWEST_LIT_PIXELS = 2_000
CHAT = [
    {"type": "conversation", "id": "chat", "title": "Storage"},
    {"type": "message", "id": "chat:1", "conversation": "chat", "role": "user"}
    | {"text": FACT, "at": "2026-01-05T10:00:00Z"},
    # Enough for the index to need LanceDB.
    *(
        {"type": "message", "id": f"chat:{number}", "conversation": "chat", "role": "assistant"}
        | {"text": f"Step {number} of the plan.", "at": "2026-01-05T10:01:00Z"}
        for number in range(2, 25_200)
    ),
]


class App:
    def __init__(self, built, home):
        self.built, self.home = built, home
        self.programs = built / "Contents/MacOS" if built.suffix == ".app" else built
        dropped = ("PYTHON", "VIRTUAL_ENV", "XDG_", "MINDGRAPH_", "CLAUDE_", "CODEX_", "LD_LIBRARY_PATH")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        self.environment |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(home))
        self.environment |= {"PATH": str(home / "nothing")}
        self.environment |= {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        if models := os.environ.get("MINDGRAPH_MODELS"):
            self.environment["MINDGRAPH_MODELS"] = str(Path(models).resolve())

    def run(self, *arguments, stdin="", program="mindgraph"):
        done = subprocess.run(
            [self.programs / program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=self.environment,
            cwd=self.home,
            timeout=PATIENCE,
        )
        require(done.returncode == 0, f"`{program} {arguments}` failed: {done.stderr}")
        return done.stdout

    def ask(self, *arguments, stdin=""):
        return json.loads(self.run(*arguments, "--json", stdin=stdin))


def require(condition, problem):
    if not condition:
        raise SystemExit(f"FAILED: {problem}")


def eventually(condition, problem):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        require(time.monotonic() < deadline, problem)
        time.sleep(1)


def check_size(app):
    size = sum(path.lstat().st_size for path in app.built.rglob("*") if not path.is_dir())
    print(f"  {size / 10**6:.0f} MB")
    require(size < LARGEST, f"it is over {LARGEST // 10**6} MB")


def check_import(app):
    path = app.home / "chat.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in CHAT), encoding="utf-8")
    require(app.ask("import", path)["memories"], "the chat gave no memory")
    found = app.ask("recall", "which database?", "--in", "memories")["results"]
    require(found and "SQLite" in found[0]["text"], "recall by meaning found nothing")
    found = app.ask("recall", "step 217", "--in", "messages")["results"]
    require(any("217" in hit["text"] for hit in found), "recall by keyword found nothing")
    if sys.platform == "linux":
        require(any("memfd:lancedb" in path for path in mapped_by(app.ask("status")["pid"])), "no LanceDB")
    require(app.ask("doctor")["ok"], "doctor found a fault")


def check_mcp(app):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    calls = [("initialize", hello), ("tools/call", {"name": "recall", "arguments": {"query": "database"}})]
    lines = [{"jsonrpc": "2.0", "id": n, "method": m, "params": p} for n, (m, p) in enumerate(calls)]
    replies = app.run("mcp", stdin="".join(json.dumps(line) + "\n" for line in lines))
    require("SQLite" in replies and '"error"' not in replies, f"MCP answered {replies}")


def check_backup(app):
    key, backup = app.ask("key", "show")["recovery_key"], app.ask("backup")["path"]
    require(app.ask("restore", backup, stdin=key)["profile"] == "default-restored", "it was not restored")


def check_sync(app):
    (app.home / "shared").mkdir()
    require(app.ask("sync", "init", app.home / "shared")["recovery_key"], "sync gave no key")
    app.ask("sync")
    require(any((app.home / "shared").iterdir()), "sync wrote nothing")


def check_extension(app):
    require(Path(app.ask("connect", "chrome")["path"], "manifest.json").is_file(), "it was not unpacked")


def check_hook(app):
    """From a stopped owner, which the hook must start from the program beside it."""
    app.run("remember", "Always answer in British English", "--kind", "preference")
    status = app.ask("status")
    # A library that is missing may only make background work fail.
    require(not status["warnings"], f"the owner warns: {status['warnings']}")
    app.run("stop")

    def briefing():
        event = {"hook_event_name": "SessionStart", "session_id": str(time.time()), "cwd": str(app.home)}
        return app.run(stdin=json.dumps(event), program="mindgraph-hook")

    # On a busy machine the first may give up before the owner is ready.
    eventually(lambda: "British English" in briefing(), "the hook gave no briefing")


def check_window(app):
    app.run("stop")
    program = "mindgraph" if sys.platform == "linux" else "mindgraph-app"
    with tempfile.TemporaryFile() as output:
        window = subprocess.Popen([app.programs / program], env=app.environment, stdout=output, stderr=output)

        def is_open():
            output.seek(0)
            said = output.read().decode(errors="replace")
            require(window.poll() is None and "Traceback" not in said, f"the window failed: {said}")
            return any(one["running"] for one in app.ask("profile", "list")["profiles"])

        try:
            eventually(is_open, "the window started no owner")
            app.run(program=program)  # a second one only raises the first, and leaves
            if sys.platform == "linux":
                eventually(lambda: is_open() and lit_pixels(app) > FEWEST_LIT_PIXELS, "no brain was drawn")
                for process in (window.pid, app.ask("status")["pid"]):
                    require_own_libraries(app, process)
        finally:
            window.terminate()
            window.wait()


def lit_pixels(app):
    """The blue of the glass, in the middle of the screen. Without OpenGL a list of grey text is there."""
    import numpy as np
    from PySide6.QtGui import QGuiApplication, QImage

    qt = QGuiApplication.instance() or QGuiApplication([])
    image = qt.primaryScreen().grabWindow(0).toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    image.save(str(app.built.with_name("smoke-test.png")))
    height, width = image.height(), image.width()
    pixels = np.array(image.constBits()).reshape(height, width, 4).astype(int)
    middle = pixels[height // 4 : height * 3 // 5, width // 4 : width * 3 // 5]
    return int((middle[..., 2] - middle[..., 0] > 45).sum())


def mapped_by(process):
    return {line.split(maxsplit=5)[-1] for line in Path(f"/proc/{process}/maps").read_text().splitlines()}


def require_own_libraries(app, process):
    mapped = mapped_by(process)
    borrowed = [path for path in mapped if "python" in path and not Path(path).is_relative_to(app.built)]
    require(not borrowed, f"it loaded {borrowed}")


def check_logs(app):
    for log in app.home.rglob("owner.log"):
        require("ERROR" not in log.read_text(encoding="utf-8"), f"the log says {log.read_text('utf-8')}")


CHECKS = (
    *(check_import, check_mcp, check_backup, check_sync, check_extension),
    *(check_hook, check_window, check_logs, check_size),
)


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        app = App(Path(sys.argv[1]).resolve(), Path(home).resolve())
        try:
            for check in CHECKS:
                print(check.__name__.removeprefix("check_"), flush=True)
                check(app)
        finally:
            app.run("stop")
    print("The app works.")


if __name__ == "__main__":
    main()
