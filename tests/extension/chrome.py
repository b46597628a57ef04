"""Chromium with the real extension in it. It can reach the stand-ins and 127.0.0.1, and nothing else."""

import shutil

from extension.sites import HOSTS
from product import eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_PATIENCE_MS = 90_000  # it only ends a test that has failed


class Chrome:
    def __init__(self, playwright, folder, extension, port):
        self._launch = playwright.chromium.launch_persistent_context
        self.folder = folder
        rules = [f"MAP {host} 127.0.0.1:{port}" for host in HOSTS.values()]
        self._arguments = [
            f"--disable-extensions-except={extension}",
            f"--load-extension={extension}",
            f"--host-resolver-rules={', '.join(rules)}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            "--ignore-certificate-errors",
            "--disable-gpu",
            "--disable-quic",
        ]
        self.start()

    def start(self):
        self.context = context = self._launch(self.folder, executable_path=CHROMIUM, args=self._arguments)
        context.set_default_timeout(_PATIENCE_MS)
        worker = (
            context.service_workers[0] if context.service_workers else context.wait_for_event("serviceworker")
        )
        self.tab, self.popup = context.pages[0], context.new_page()
        self._popup_url = worker.url.replace("worker/main.js", "popup/popup.html")
        self.open_popup()

    def close(self):
        self.context.close()

    def open_popup(self):
        """Playwright cannot click the toolbar, so the popup is a page behind the tab that it is about."""
        self.tab.bring_to_front()
        self.popup.goto(self._popup_url)
        self.popup.get_by_role("status").wait_for()

    def read(self, text):
        self.popup.get_by_text(text).first.wait_for()

    def enter_code(self, code):
        self.popup.get_by_label("Pairing code").fill(code)
        self.popup.get_by_role("button", name="Pair", exact=True).click()

    def visit(self, site, path):
        self.tab.goto(f"https://{HOSTS[site]}{path}")

    def move_to(self, path):
        self.tab.evaluate("go", path)

    def say(self, prompt):
        self.tab.get_by_label("Prompt").fill(prompt)
        self.tab.keyboard.press("Enter")
        self.tab.locator("main:not(:empty)").wait_for()

    @property
    def badge(self):
        return self.popup.evaluate("chrome.action.getBadgeText({})")

    @property
    def state(self):
        return self.popup.evaluate("import('../worker/state.js').then(({load}) => load())")

    def rest(self):
        """Until the worker has nothing in hand."""
        eventually(lambda: self.popup.evaluate("navigator.locks.query().then(({held}) => !held.length)"))

    def ring_alarms(self):
        self.popup.evaluate(
            "chrome.alarms.getAll().then(all => all.map(({name}) => chrome.alarms.create(name, {when: 1})))"
        )

    def end_worker(self):
        session = self.context.new_cdp_session(self.popup)
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.detach()
