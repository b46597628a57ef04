"""Separate memories, each with its own key."""

from functools import partial

from mindgraph import __version__
from mindgraph.model.places import DEFAULT_PROFILE, Profile
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.dialogs import Prompt, line_field
from mindgraph_desktop.look.entries import entries, entry
from mindgraph_desktop.look.text import heading
from mindgraph_desktop.look.widgets import Part, Pill, button
from mindgraph_desktop.pages.page import introduction
from mindgraph_desktop.pages.sheet import Sheet
from mindgraph_desktop.runner import Json, Work

_KEEPERS = {
    "keyring": "Kept by your system's keyring.",
    "passphrase": "Locked with your passphrase.",
    "file": "Kept in a file that only you can read, since there is no system keyring.",
}


class Profiles(Sheet):
    title = "Profiles"

    def question(self) -> Work:
        profile, keeper = self.state.profile, self.state.status.get("key", "")
        manifests = profile.folder.parent.glob(f"*/{profile.manifest.name}")
        return lambda _: {
            "names": sorted({DEFAULT_PROFILE, profile.name, *(path.parent.name for path in manifests)}),
            "key": keeper,
        }

    def parts(self, answer: Json) -> list[Part]:
        current = self.state.profile
        lines = [
            entry(
                name,
                "",
                Pill("Open", theme.GOOD)
                if name == current.name
                else button("Switch", partial(self.state.profile_wanted.emit, Profile(name, current.home))),
            )
            for name in answer["names"]
        ]
        explanation = "Each profile is a separate memory, encrypted with a key of its own."
        return [
            introduction("Profiles", explanation, button("New profile…", self._create)),
            entries(*lines),
            10,
            heading("This profile"),
            entries(
                entry("Folder", str(current.folder)),
                entry("Key", _KEEPERS.get(answer["key"], "")),
                entry("Version", f"MindGraph {__version__}"),
            ),
        ]

    def _create(self) -> None:
        field = line_field("Name, such as work")

        def check() -> Work:
            name = field.text().strip() or " "  # no name at all would mean the default profile
            return lambda _: Profile.named(name)

        Prompt(
            self.window(), "New profile", "It starts empty, and opens in place of this one.", "Create", field
        ).ask(self.state.runner, check, self.state.profile_wanted.emit)
