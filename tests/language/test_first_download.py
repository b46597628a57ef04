import subprocess
import sys


def test_a_fresh_process_can_download(monkeypatch, tmp_path):
    """In this process other imports have loaded parts of the hub's client that a new owner lacks."""
    monkeypatch.setenv("MINDGRAPH_MODELS", str(tmp_path))
    program = "from mindgraph.language.hub import fetch; fetch('Xenova/all-MiniLM-L6-v2', ['config.json'])"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert (tmp_path / "Xenova--all-MiniLM-L6-v2" / "config.json").is_file()
