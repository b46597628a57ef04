"""The client against a stand-in for an owner, for answers that are hard to bring about on purpose."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from mindgraph import __version__
from mindgraph.client import Client
from mindgraph.client.address import HOST, Address
from mindgraph.client.locking import FileLock
from mindgraph.model.places import Profile
from mindgraph.model.requests import REQUEST_HEADER


def test_a_call_that_a_stopping_owner_cut_short_is_made_again_under_its_id():
    answers = [(500, "text/plain", b"Internal Server Error"), (200, "application/json", b'{"result": 7}')]
    requests = []

    class Owner(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            requests.append(self.headers[REQUEST_HEADER])
            status, kind, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

    profile = Profile.named()
    lock = FileLock(profile.lock)
    with HTTPServer((HOST, 0), Owner) as server:
        Address(server.server_port, "token", os.getpid(), __version__).write(profile)
        lock.acquire()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            assert Client(profile).call("status") == 7
        finally:
            server.shutdown()
            lock.release()
    assert requests == [requests[0]] * 2
