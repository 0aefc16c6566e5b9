"""Tokens, TLS, and the ways to give a server its settings."""

import codecs
import hashlib
import json
import os
import re
import ssl
import subprocess
from http.client import HTTPException, HTTPSConnection

import pytest

import farlight
from conftest import DEMO, IMPORTS, PROGRAM, fetch, metrics, run, serving, wall_scene
from farlight.v1 import service_pb2 as pb
from load import call, open_channel
from posts import TYPE, card_scene, form

ONE, TWO = "the-first-of-the-tokens", "the-second-of-the-tokens"
SMALL = [DEMO / "scene.json", "--size=32x24"]


def test_each_holder_sees_only_its_own_and_no_token_is_logged(tmp_path):
    (tmp_path / "tokens").write_bytes(codecs.BOM_UTF8 + f"{ONE}\r\n\r\n {TWO} \r\n".encode())
    options = f"--token-file={tmp_path / 'tokens'}", "--log-level=debug", f"--cache={tmp_path}"
    with (tmp_path / "log").open("w") as log, serving(*options, stderr=log) as (_, address, http):
        for token, message in (("", "needs a token"), (ONE[:-1], "does not know the token")):
            with pytest.raises(farlight.AuthenticationError, match=message):
                farlight.connect(address, token=token)
            assert fetch(http, "/", Authorization=f"Bearer {token}")[0] == 401
        assert fetch(http, f"/token/{TWO}/")[0] == fetch(http, "/readyz")[0] == 200
        with (
            farlight.connect(address, token=ONE) as one,
            farlight.connect(address, token=TWO) as two,
            open_channel(address) as channel,
        ):
            session = one.open(DEMO / "scene.json")
            assert (one.info().open_sessions, two.info().open_sessions) == (1, 0)
            digest = hashlib.sha256((DEMO / "scene.json").read_bytes()).hexdigest()
            asking = pb.OpenSessionRequest(scene={"path": "a", "files": {"a": {"digest": digest}}})
            for token, owner in ((ONE, True), (TWO, False)):
                signed = [("authorization", f"Bearer {token}")]
                (step,) = call(
                    channel,
                    "Step",
                    pb.StepRequest(session=session.id, no_frames=True),
                    metadata=signed,
                )
                assert step.HasField("error") != owner
                assert (
                    digest in call(channel, "OpenSession", asking, metadata=signed)[0].needs.digests
                ) != owner
        command = ["render", *SMALL, "--out", tmp_path / "out", "--server", address]
        assert "needs a token" in run(*command).stderr
        assert run(*command, "--token", TWO).returncode == 0
        assert run(*command, env=os.environ | {"FARLIGHT_TOKEN": ONE}).returncode == 0
    logged = (tmp_path / "log").read_text()
    assert "refused" in logged
    assert "of-the-token" not in logged


def test_a_server_that_is_bound_wide_makes_a_token():
    # In a network of its own, where nothing else can reach it.
    alone = ["unshare", "--user", "--map-root-user", "--net"]
    if subprocess.run([*alone, "true"], capture_output=True).returncode != 0:
        pytest.skip("there are no network namespaces here")
    tokens = set()
    for wide in ("--grpc=0.0.0.0:0 --http=off", "--grpc=127.0.0.1:0 --http=0.0.0.0:0"):
        command = [*alone, PROGRAM, "serve", *wide.split(), "--exit-with-stdin"]
        printed = subprocess.run(command, input="", capture_output=True, text=True, timeout=60)
        tokens.add(re.search("Clients need the token ([0-9a-f]{32})", printed.stdout)[1])
    assert len(tokens) == 2


def test_tls_on_both_ports(tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    making = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    making += " -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *making.split(), "-out", certificate, "-keyout", key],
        check=True,
        capture_output=True,
    )
    with serving(f"--tls-cert={certificate}", f"--tls-key={key}") as (_, address, http):
        with (
            farlight.connect(address, tls=certificate) as client,
            client.open(wall_scene()) as session,
        ):
            assert session.render()["main"].color[0, 0, 2] == 255
            assert session.viewer_url.startswith(f"https://{http}/")
        for tls in (False, True):
            with pytest.raises(farlight.UnavailableError):
                farlight.connect(address, tls=tls)
        assert (
            run(
                "render", *SMALL, "--out", tmp_path, "--server", address, "--tls-ca", certificate
            ).returncode
            == 0
        )
        secure = HTTPSConnection(http, context=ssl.create_default_context(cafile=certificate))
        secure.request("POST", "/render", form(card_scene()), {"Content-Type": TYPE})
        assert secure.getresponse().read().startswith(b"\x89PNG")
        secure.close()
        with pytest.raises((OSError, HTTPException)):
            fetch(http, "/healthz")
    assert (
        "key.pem"
        in run(
            "serve", f"--tls-cert={key}", f"--tls-key={key}", "--grpc=127.0.0.1:0", "--http=off"
        ).stderr
    )


def test_a_flag_comes_before_a_variable_and_that_before_the_file(tmp_path):
    config = tmp_path / "farlight.conf"
    config.write_bytes(
        codecs.BOM_UTF8
        + b"max-sessions = 3\r\n\r\n# A note\r\nMAX_UPLOAD=2KiB\r\nmax-image-side = 500\r\n"
    )
    variables = {
        "FARLIGHT_CONFIG": str(config),
        "FARLIGHT_MAX_SESSIONS": "4",
        "FARLIGHT_MAX_IMAGE_SIDE": "600",
    }
    with (
        serving("--max-image-side=700", env=os.environ | variables) as (_, address, _),
        open_channel(address) as channel,
    ):
        limits = call(channel, "GetServerInfo", pb.GetServerInfoRequest())[0].limits
    assert (limits.max_upload_bytes, limits.max_sessions, limits.max_image_side) == (2048, 4, 700)
    config.write_text("max-session = 3\n")
    result = run("serve", "--config", config)
    assert (result.returncode, "'max-session' is no flag" in result.stderr) == (2, True)


def test_metrics_and_json_logs_tell_what_happened(tmp_path):
    options = "--log-format=json", "--log-level=debug", f"--cache={tmp_path}"
    with (
        (tmp_path / "log").open("w") as log,
        serving(*options, stderr=log) as (_, address, http),
        farlight.connect(address) as client,
    ):
        sessions = [client.open(DEMO / "scene.json") for _ in range(2)]
        drawn = sum(sessions[0].render(size=(32, 24 + i)).timing.draw_ms for i in range(3))
        with pytest.raises(farlight.InvalidInputError):
            sessions[1].update(remove=['a"\n{"level": "critical"}'])
        counted = metrics(http)
    assert counted["frames_total"] == 3
    assert counted['stage_seconds_total{stage="draw"}'] == pytest.approx(drawn / 1000, rel=0.01)
    assert counted["sessions"] == counted[IMPORTS] == counted['assets_total{cache="hit"}'] == 2
    assert counted['errors_total{cause="request"}'] == 1
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert {line["level"] for line in lines} == {"info", "debug"}
    assert any("critical" in line["message"] for line in lines)
