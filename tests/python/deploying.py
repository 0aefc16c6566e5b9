"""What the tests of `./dev test-deploy` share."""

import os
import re
import subprocess

import pytest

from conftest import ROOT

DEPLOY = ROOT / "deploy"
ON_REQUEST = pytest.mark.skipif(
    "FARLIGHT_DEPLOY" not in os.environ, reason="./dev test-deploy runs it"
)


def shell(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=3000, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


def in_a_line(start):
    """The command that the manual gives within a line."""
    (command,) = re.findall(f"`({start}[^`]*)`", (ROOT / "docs/deploy.md").read_text())
    return command
