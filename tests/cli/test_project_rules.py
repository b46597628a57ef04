import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_command_reference_is_up_to_date():
    generator = runpy.run_path(str(ROOT / "docs" / "generate_commands.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"]()


def test_the_client_needs_only_the_standard_library():
    # -S leaves out every installed package.
    subprocess.run(
        [sys.executable, "-S", "-c", "import mindgraph.client.calls"], cwd=ROOT / "src", check=True
    )
