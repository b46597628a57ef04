# A one-folder build in dist/MindGraph, and on macOS dist/MindGraph.app. See docs/packaging.md.
import sys
import tomllib
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import trimming

here = Path(SPECPATH)
root = here.parent
project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
shipped = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]  # as the wheel has it
icon = {"win32": root / "assets/icon.ico", "darwin": root / "assets/icon.icns"}.get(sys.platform)

app = Analysis(
    [here / "launch_app.py"],
    datas=[
        *((root / source, place) for source, place in shipped.items()),
        *(entry for name in ("fastembed", "keyring", "lancedb", "mcp") for entry in copy_metadata(name)),
    ],
    # Commands, operations and migrations are found by listing their packages, and the window by name.
    hiddenimports=collect_submodules("mindgraph") + collect_submodules("mindgraph_desktop"),
    excludes=trimming.UNUSED_MODULES,
    runtime_hooks=[str(here / "linux/unpack_lancedb.py")] if sys.platform == "linux" else [],
)
trimming.drop_unused_files(app)
# The hook is quick because its archive is small and no library's start-up code runs in it.
hook = Analysis(
    [here / "launch_hook.py"],
    excludes=["mindgraph.agents.api", "mindgraph.agents.memory_tool", "multiprocessing", "pkgutil"],
)
trimming.drop_unused_files(hook)


def program(name, archive, analysis, *, console=True):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


archive = PYZ(app.pure)
programs = [program("mindgraph", archive, app), program("mindgraph-hook", PYZ(hook.pure), hook)]
if sys.platform != "linux":
    # For a double click, which must open no console. A bundle starts the first of its programs.
    programs.insert(0, program("mindgraph-app", archive, app, console=False))

folder = COLLECT(*programs, app.binaries, app.datas, hook.binaries, name="MindGraph")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="MindGraph.app",
        icon=icon,
        bundle_identifier="app.mindgraph",
        version=project["project"]["version"],
        info_plist={"LSBackgroundOnly": False, "NSHighResolutionCapable": True},
    )
elif sys.platform == "linux":
    trimming.strip_symbols(Path(folder.name))
    trimming.compress_lancedb(Path(folder.name))
