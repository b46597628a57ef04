"""One server on loopback that stands in for chatgpt.com, claude.ai and gemini.google.com."""

import json
import re
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from extension.payloads import chat_on

HOSTS = {"chatgpt": "chatgpt.com", "claude": "claude.ai", "gemini": "gemini.google.com"}
_ADDRESSES = {"chatgpt": "/c/{}", "claude": "/chat/{}", "gemini": "/u/1/app/{}"}
_STREAMS = {
    "chatgpt": "/backend-api/f/conversation",
    "claude": "/api/organizations/org-1/chat_conversations/{}/completion",
    "gemini": "/u/1/_/BardChatUi/data/assistant.lamda.BardFrontendService/StreamGenerate?rt=c",
}
_PAGE = Path(__file__).with_name("stand_in.html").read_text(encoding="utf-8")
_PAGE_SIZE = 2


class Sites(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.socket = _tls(folder).wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.reset()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self):
        self.chats = {}  # by id: a record, or the status with which to refuse
        self.reads = []  # the id of each chat that was asked for
        self.throttles_tree = False
        self.may_finish = threading.Event()

    def handle_error(self, request, client_address):
        """Chromium drops the connections that it opened in advance."""

    def hold(self, site, title, turns, **options):
        """Returns the chat's path."""
        key, self.chats[key] = chat_on(site, title, turns, **options)
        return _ADDRESSES[site].format(key)

    def prepare_reply(self, site, title, reply, *, earlier=(), stream=None, address=None):
        """The next prompt gets half of `reply` at once, and the rest when `may_finish` is set."""
        key, _ = chat_on(site, title, ["", ""])
        self.may_finish.clear()
        self.coming = site, title, list(earlier), reply
        self.next = {
            "stream": stream or _STREAMS[site].format(key),
            "address": address or _ADDRESSES[site].format(key),
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        url, sites = urlsplit(self.path), self.server
        if url.path == "/stand-in/next":
            self._send(sites.next)
        elif url.path == "/api/auth/session":
            self._send({"accessToken": "access"} if "session=ana" in self.headers["Cookie"] else {})
        elif url.path.startswith("/backend-api/"):
            self._chatgpt(url)
        elif found := re.fullmatch(r"/api/organizations/org-1/chat_conversations/([\w-]+)", url.path):
            self._send(self._chat(found[1]) if "session=ana" in self.headers["Cookie"] else 403)
        else:
            self._send(_PAGE, "text/html")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path.startswith("/u/1/_/BardChatUi/data/batchexecute?rpcids=hNvQHb"):
            self._gemini(parse_qs(body))
        else:
            self._stream(body)

    def _chat(self, key):
        chat = self.server.chats.get(key, 404)
        self.server.reads.append(key)
        return chat

    def _chatgpt(self, url):
        _, _, kind, key, *_ = url.path.split("/")
        chat = self._chat(key) if self.headers["Authorization"] == "Bearer access" else 401
        if kind == "conversation":
            self._send(429 if self.server.throttles_tree else chat)
        elif isinstance(chat, dict) and "mapping" in chat:
            messages = [node["message"] for node in chat["mapping"].values() if node["message"]]
            end = int(parse_qs(url.query).get("before", [len(messages)])[0])
            start = max(end - _PAGE_SIZE, 0)
            info = {"has_previous_page": start > 0, "start_cursor": str(start)}
            self._send({"title": chat["title"], "messages": messages[start:end], "page_info": info})
        else:
            self._send(chat)

    def _gemini(self, form):
        name, _, cursor, *_ = json.loads(json.loads(form["f.req"][0])[0][0][1])
        chat = self._chat(name.removeprefix("c_")) if form["at"] == ["page-token"] else 400
        if isinstance(chat, int):
            return self._send(chat)
        end = int(cursor or 0) + _PAGE_SIZE
        result = [chat["turns"][end - _PAGE_SIZE : end], str(end) if end < len(chat["turns"]) else None]
        frame = json.dumps([["wrb.fr", "hNvQHb", json.dumps(result), None, None, None, "generic"]])
        return self._send(f")]}}'\n\n{len(frame)}\n{frame}\n25\n" + '[["e",4,null,null,131]]\n')

    def _stream(self, prompt):
        sites = self.server
        site, title, earlier, reply = sites.coming
        half, at = len(reply) // 2, datetime.now(UTC) - timedelta(minutes=10)
        sites.hold(site, title, [*earlier, prompt, reply[:half]], at=at, is_finished=False)
        self._send(reply[:half], "text/event-stream")
        sites.may_finish.wait()
        sites.hold(site, title, [*earlier, prompt, reply], at=at)
        self.wfile.write(reply[half:].encode())

    def _send(self, content, kind="application/json"):
        self.send_response(content if isinstance(content, int) else 200)
        self.send_header("Content-Type", kind)
        self.send_header("Set-Cookie", "session=ana; Path=/; HttpOnly; Secure; SameSite=Strict")
        self.send_header("Set-Cookie", "lastActiveOrg=org-1; Path=/; Secure")
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline' http://127.0.0.1:*")
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())


def _tls(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=stand-in")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem = serialization.Encoding.PEM
    path = folder / "stand-in.pem"
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        + builder.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
