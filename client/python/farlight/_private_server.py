"""A server process that belongs to one client."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.parse
from pathlib import Path

from ._errors import UnavailableError

_OWN_PROGRAM = Path(__file__).parent / "_program" / "farlight"  # A wheel may hold it.
_SHARED_ONLY = ("FARLIGHT_CONFIG", "FARLIGHT_PUBLIC_URL", "FARLIGHT_TLS", "FARLIGHT_TOKEN")


def _built_beside_the_source() -> str | None:
    """build/farlight in the clone that this package was installed from."""
    try:
        origin = importlib.metadata.distribution("farlight").read_text("direct_url.json") or "{}"
    except importlib.metadata.PackageNotFoundError:
        return None
    url = urllib.parse.urlparse(json.loads(origin).get("url", ""))
    program = Path(urllib.parse.unquote(url.path), "../../build/farlight")
    return shutil.which(program) if url.scheme == "file" else None


def run_program() -> None:
    """The `farlight` command of such a wheel."""
    os.execv(_OWN_PROGRAM, ["farlight", *sys.argv[1:]])


class PrivateServer:
    """Listens on a free loopback port, and ends with this process however that ends."""

    def __init__(self) -> None:
        program = (
            os.environ.get("FARLIGHT_PROGRAM")
            or shutil.which(_OWN_PROGRAM)
            or _built_beside_the_source()
            or "farlight"
        )
        options = [
            "--grpc=127.0.0.1:0",
            "--http=127.0.0.1:0",
            "--exit-with-stdin",
            "--log-level=warn",
        ]
        with tempfile.TemporaryFile() as log:
            try:
                self._process = subprocess.Popen(
                    [program, "serve", *options],
                    env={k: v for k, v in os.environ.items() if not k.startswith(_SHARED_ONLY)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    start_new_session=True,  # Ctrl-C in a notebook must not stop it.
                )
            except OSError as error:
                raise UnavailableError(
                    f"cannot start {program!r}: {error.strerror}. Run ./dev build, or put the "
                    "program on PATH, or set FARLIGHT_PROGRAM to it"
                ) from None
            assert self._process.stdout is not None
            line = self._process.stdout.readline().decode()
            if not line.startswith("Serving gRPC on "):
                self.close()
                log.seek(0)
                raise UnavailableError(f"the server did not start: {log.read().decode().strip()}")
        self.address = line.split()[-1]

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.terminate()  # A forked child may hold the pipe open.
            self._process.communicate()
