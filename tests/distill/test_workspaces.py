import subprocess

import pytest

from exports import write_claude_code_transcript
from mindgraph.distill.workspaces import identify


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", str(folder))
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def projects_of(mind, tmp_path, *folders):
    for n, folder in enumerate(folders):
        path = tmp_path / f"session-{n}.jsonl"
        write_claude_code_transcript(path, [f"Session {n}", "Hello"], session=f"s{n}", cwd=str(folder))
        mind.import_paths(path)
    by_title = {chat["title"]: chat["project"] for chat in mind.export("conversation")}
    return [by_title[f"Session {n}"] for n in range(len(folders))]


def test_subfolders_worktrees_and_second_clones_are_one_project(mind, tmp_path):
    first = repository(tmp_path / "shop", "git@example.com:ana/shop.git")
    clone = repository(tmp_path / "shop-copy", "https://ana:secret@example.com/ana/shop")
    git(first, "worktree", "add", tmp_path / "hotfix")
    (first / "src").mkdir()
    assert projects_of(mind, tmp_path, first / "src", clone, tmp_path / "hotfix") == ["shop"] * 3


def test_two_clients_folders_of_one_name_are_two_projects(mind, tmp_path):
    folders = [repository(tmp_path / client / "api") for client in ("acme", "globex")]
    assert projects_of(mind, tmp_path, *folders, folders[0]) == ["api", "api (globex)", "api"]


def test_a_folder_joins_the_project_that_was_known_by_name(mind, tmp_path):
    mind.call("remember", text="Prices are in euros", project="Shop")
    assert projects_of(mind, tmp_path, r"C:\Users\ana\code\shop") == ["Shop"]


@pytest.mark.parametrize("folder", ["/", "/home/ana", "/Users/ana/", r"C:\Users\ana"])
def test_a_home_folder_is_no_project(folder):
    assert identify(folder) is None
