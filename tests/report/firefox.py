"""Driving an ordinary Firefox, which Playwright cannot. Its protocol Marionette is JSON after a length and a colon."""

import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from tests.support import wait_until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# It picks a free port, and contacts nobody.
SETTINGS = {"marionette.port": 0, "network.dns.disabled": True, "network.manage-offline-status": False}


@contextmanager
def firefox(profile, url):
    """Open a report, and offer a function that runs a script there."""
    (profile / "user.js").write_text("".join(f'user_pref("{key}", {json.dumps(SETTINGS[key])});\n' for key in SETTINGS))
    command, port = [FIREFOX, "--headless", "--marionette", "--profile", profile], profile / "MarionetteActivePort"
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        stack.callback(process.terminate)
        address = "127.0.0.1", int(wait_until(lambda: port.exists() and port.read_text(), seconds=120))
        stream = stack.enter_context(stack.enter_context(socket.create_connection(address, 120)).makefile("rwb"))

        def receive():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def call(name, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
            stream.write(b"%d:%s" % (len(message), message))
            stream.flush()
            _, _, error, answer = receive()
            assert not error, error
            return answer

        receive()
        call("NewSession", timeouts={"implicit": 30_000})
        call("Navigate", url=url)
        call("FindElement", using="css selector", value="h1")
        yield lambda script, *arguments: call("ExecuteScript", script=script, args=arguments)["value"]
