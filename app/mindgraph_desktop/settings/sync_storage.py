"""Asking where the shared storage is."""

from PySide6.QtWidgets import QWidget

from mindgraph_desktop.keys.asking import secret_field
from mindgraph_desktop.look.dialogs import Prompt, choice_field, choose_folder, line_field
from mindgraph_desktop.look.widgets import button, column, frame, row
from mindgraph_desktop.runner import Json, Runner, Then, call

_FOLDER, _BUCKET = "A shared folder", "An S3-compatible bucket"


class StoragePrompt(Prompt):
    def __init__(
        self, parent: QWidget, title: str, explanation: str, verb: str, *, needs_key: bool = False
    ) -> None:
        kind = choice_field("Storage", (_FOLDER, _BUCKET), _FOLDER)
        path = line_field("Folder")
        choose = button("Choose…", lambda: choose_folder(self, "Choose the shared folder", path.setText))
        bucket = {
            "url": line_field("s3://bucket/prefix"),
            "region": line_field("Region, such as us-east-1"),
            "endpoint": line_field("Endpoint, unless it is Amazon's"),
            "access_key_id": line_field("Access key"),
            "secret_access_key": secret_field("Secret access key"),
        }
        key = {"recovery_key": line_field("Recovery key")} if needs_key else {}
        forms = {
            _FOLDER: frame(row(path, choose, grow=path)),
            _BUCKET: frame(column(*bucket.values(), gap=12)),
        }
        super().__init__(parent, title, explanation, verb, kind, *forms.values(), *key.values())
        self._kind, self._forms = kind, forms
        self._fields = {_FOLDER: {"url": path} | key, _BUCKET: bucket | key}
        kind.currentTextChanged.connect(self._show_form)
        self._show_form(_FOLDER)

    def connect_by(self, runner: Runner, operation: str, then: Then) -> None:
        self.ask(runner, lambda: call(operation, **self._given()), then)

    def _given(self) -> Json:
        return {name: field.text() for name, field in self._fields[self._kind.currentText()].items()}

    def _show_form(self, chosen: str) -> None:
        for kind, form in self._forms.items():
            form.setVisible(kind == chosen)
        self._fit()
