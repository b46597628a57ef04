"""What the packaged app leaves out. The smoke test is what shows that none of it is missed."""

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import PurePath

import zstandard

UNUSED_MODULES = [
    *("anthropic", "hypothesis", "mypy", "pytest", "setuptools", "tkinter", "readline", "curses"),
    *("pydoc_data", "pygments", "rich"),  # for other libraries' own command lines
    "hf_xet",  # downloads do not use it
    "zstandard.backend_cffi",  # the C backend again, for PyPy
    "onnx.reference",
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingft", "_imagingcms", "_imagingtk", "ImageQt")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "_s3fs", "_gcsfs", "_azurefs", "_hdfs", "tests")),
    *(f"OpenGL.{name}" for name in ("GLUT", "GLE", "Tk")),
    "PySide6.QtTest",
]

_UNUSED_FILES = [
    # The Python module has the runtime linked in.
    "*libonnxruntime.so*",
    "*libonnxruntime.*.dylib",
    "onnxruntime/capi/onnxruntime.dll",
    *(f"*arrow_{name}*" for name in ("flight", "python_flight", "s3", "gcs", "azure")),
    *(
        f"pyarrow/{name}"
        for name in ("include/*", "includes/*", "src/*", "tests/*", "*.pxd", "*.pxi", "*.pyx")
    ),
    "pyarrow/*.lib",
    *("pyarrow/libarrow_python*.so", "pyarrow/libarrow_python*.so.*.0.0"),  # copies of the one that is loaded
    "OpenGL/DLLS/*",
    "pyqtgraph/examples/*",
    "PySide6/*translations/*",
    *(
        f"PySide6/*plugins/{name}"
        for name in (
            *("egldeviceintegrations/*", "generic/*", "networkinformation/*", "tls/*"),
            *("imageformats/*", "platforminputcontexts/*virtualkeyboard*", "platformthemes/*gtk*"),
            *(f"platforms/*{kind}*" for kind in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc")),
        )
    ),
    *(f"*Qt*{name}*" for name in ("Qml", "Quick", "EglFS", "EglFs", "Pdf", "VirtualKeyboard")),
]

# All other libraries come from the system. An older libstdc++ or X11 of ours would break its graphics driver.
_CARRIED_ON_LINUX = [
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb")),
    *(f"lib{name}.so*" for name in ("xcb-shape", "xkbcommon", "xkbcommon-x11")),
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl")),
]


def drop_unused_files(analysis):
    if sys.platform == "linux":
        analysis.exclude_system_libraries(_CARRIED_ON_LINUX)
        # It would load Qt into every command and the owner. The window finds its plug-ins without it.
        analysis.scripts[:] = [script for script in analysis.scripts if script[0] != "pyi_rth_pyside6"]
    for table in (analysis.binaries, analysis.datas):
        table[:] = [entry for entry in table if not _is_unused(entry[0])]


def strip_symbols(folder):
    """Not of libraries that a wheel carries for itself: they were patched, and `strip` would break them."""
    libraries = [
        path
        for path in folder.rglob("*.so*")
        if path.is_file() and not path.is_symlink() and not path.parent.name.endswith(".libs")
    ]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def compress_lancedb(folder):
    """`linux/unpack_lancedb.py` is the other half."""
    (library,) = folder.glob("_internal/lancedb/_lancedb.*.so")
    with library.open("rb") as source, library.with_suffix(".zst").open("wb") as packed:
        zstandard.ZstdCompressor(level=6, write_checksum=True).copy_stream(source, packed)
    library.unlink()


def _is_unused(name):
    return any(fnmatch(PurePath(name).as_posix(), pattern) for pattern in _UNUSED_FILES)
