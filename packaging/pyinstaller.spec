# A one-folder build in dist/MindGraph:  uv run --with pyinstaller pyinstaller packaging/pyinstaller.spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

here = Path(SPECPATH)

app = Analysis(
    [here / "launch_app.py"],
    datas=[
        (here.parent / "assets", "mindgraph/assets"),
        *(entry for name in ("fastembed", "keyring", "lancedb", "mcp") for entry in copy_metadata(name)),
    ],
    # Commands, operations and migrations are found by listing their packages, and the window by name.
    hiddenimports=collect_submodules("mindgraph") + collect_submodules("mindgraph_desktop"),
    excludes=["anthropic", "hypothesis", "mypy", "pytest", "tkinter"],
)
hook = Analysis([here / "launch_hook.py"])

COLLECT(
    EXE(PYZ(app.pure), app.scripts, exclude_binaries=True, name="mindgraph"),
    EXE(PYZ(hook.pure), hook.scripts, exclude_binaries=True, name="mindgraph-hook"),
    app.binaries,
    app.datas,
    hook.binaries,
    name="MindGraph",
)
