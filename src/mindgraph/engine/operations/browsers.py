"""Pairing browsers, listing them and revoking them."""

from mindgraph.client.address import Address
from mindgraph.connections.chrome import extension_version, unpack_extension
from mindgraph.engine.arguments import Id
from mindgraph.engine.browser.pairing import Browser
from mindgraph.engine.caller import Caller
from mindgraph.engine.engine import Engine
from mindgraph.engine.operations import operation
from mindgraph.engine.records import Json
from mindgraph.model.errors import OwnerError
from mindgraph.model.times import format_time


@operation
def connect_browser(engine: Engine, caller: Caller) -> Json:
    """Unpack the extension and make a pairing code, which begins with the port so that it finds the owner."""
    address = Address.read(engine.profile)
    if address is None:
        raise OwnerError(f"{engine.profile.address} cannot be read: run `mindgraph stop` and try again")
    path = unpack_extension()
    letters, expires_at = engine.browsers.new_code()
    code = f"{address.port}-{letters[:4]}-{letters[4:]}"
    return {"path": str(path), "code": code, "expires_at": format_time(expires_at)}


@operation
def browsers(engine: Engine, caller: Caller) -> Json:
    return {"browsers": list(map(_described, engine.browsers.paired))}


@operation
def revoke_browsers(engine: Engine, caller: Caller, *, id: Id | None = None) -> Json:
    """One, or all. What they have sent stays."""
    return {"revoked": list(map(_described, engine.browsers.revoke(id)))}


def _described(browser: Browser) -> Json:
    return {
        "id": browser.id,
        "name": browser.name,
        "paired_at": browser.paired_at,
        "captured_at": browser.captured_at,
        "broken": browser.broken,
        "outdated": browser.version != extension_version(),
    }
