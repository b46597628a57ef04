"""Runs as the Linux app starts. LanceDB's library is shipped compressed, and unpacked when it is imported.

As it comes, it is a third of the app. It is unpacked into memory, so that nothing is left on the disk.
"""

import sys


class _PackedLanceDB:
    def find_spec(self, name, path, target=None):
        if name != "lancedb._lancedb":
            return None
        import os
        from importlib.machinery import ExtensionFileLoader
        from importlib.util import spec_from_file_location
        from pathlib import Path

        import zstandard

        descriptor = os.memfd_create("lancedb")
        (packed,) = Path(sys._MEIPASS, "lancedb").glob("_lancedb.*.zst")
        with packed.open("rb") as source, open(descriptor, "wb", closefd=False) as library:
            zstandard.ZstdDecompressor().copy_stream(source, library)
        origin = f"/proc/self/fd/{descriptor}"
        return spec_from_file_location(name, origin, loader=ExtensionFileLoader(name, origin))


sys.meta_path.insert(0, _PackedLanceDB())
