"""The API as a stock gRPC client in any language sees it."""

import hashlib
import json
import time
import urllib.error
import urllib.request

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from conftest import wall_scene
from farlight.v1 import service_pb2 as pb
from load import SERVICE, call, open_channel


@pytest.fixture
def channel(address):
    with open_channel(address) as opened:
        yield opened


def test_health_and_reflection(channel):
    for service in ("", SERVICE):
        health = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service)
        )
        assert health.status == health.SERVING
    database = ProtoReflectionDescriptorDatabase(channel)
    assert SERVICE in database.get_services()
    assert database.FindFileContainingSymbol("grpc.health.v1.Health").package == "grpc.health.v1"
    assert database.FindFileContainingSymbol(SERVICE).name == "farlight/v1/service.proto"


def test_http_health(server):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path in ("healthz", "readyz"):
        with opener.open(f"http://{server[2]}/{path}") as response:
            assert response.read() == b"ok\n"
    with pytest.raises(urllib.error.HTTPError, match="404") as error:
        opener.open(f"http://{server[2]}/other")
    error.value.close()


def test_the_server_asks_for_each_file_and_never_opens_a_path(channel, tmp_path):
    sky = tmp_path / "sky.hdr"
    sky.write_bytes(b"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x40\x20\x81")
    text = json.dumps({"environment": {"map": str(sky)}}).encode()
    request = pb.OpenSessionRequest(scene={"path": "a/scene.json"})
    for path, data in (("a/scene.json", text), (str(sky), sky.read_bytes())):
        assert call(channel, "OpenSession", request)[0].needs == pb.FileNeeds(paths=[path])
        digest = request.scene.files[path].digest = hashlib.sha256(data).hexdigest()
        assert call(channel, "OpenSession", request)[0].needs == pb.FileNeeds(digests=[digest])
        call(
            channel,
            "Upload",
            pb.UploadRequest(digest=digest, data=data[:9]),
            pb.UploadRequest(data=data[9:]),
        )
    (opened,) = call(channel, "OpenSession", request)
    assert not opened.HasField("needs")
    call(channel, "CloseSession", pb.CloseSessionRequest(session=opened.session))


def test_a_session_ends_when_its_lease_passes(channel):
    (opened,) = call(
        channel, "OpenSession", pb.OpenSessionRequest(scene={"scene": wall_scene()}, lease_s=1)
    )
    renew = pb.RenewLeaseRequest(session=opened.session)
    assert call(channel, "RenewLease", renew)[0].lease_s == 1
    time.sleep(1.1)
    with pytest.raises(grpc.RpcError) as error:
        call(channel, "RenewLease", renew)
    assert error.value.code() is grpc.StatusCode.NOT_FOUND


def test_an_unknown_session_is_named_by_every_call(channel):
    message = "there is no session 'stale'"
    step = pb.StepRequest(session="stale", sequence=8)
    answers = call(channel, "Step", step, step)
    assert [(a.sequence, a.error.code, message in a.error.message) for a in answers] == [
        (8, 5, True)
    ] * 2
    for method, request in {
        "Update": pb.UpdateRequest(session="stale"),
        "Watch": pb.WatchRequest(session="stale"),
        "Render": pb.RenderRequest(step=step),
        "CloseSession": pb.CloseSessionRequest(session="stale"),
    }.items():
        with pytest.raises(grpc.RpcError, match=message):
            call(channel, method, request)


def test_a_half_closed_watch_draws_its_view_once(channel, session):
    view = pb.WatchRequest(session=session.id, view={"outputs": ["label"]}, sequence=3)
    (rendering,) = call(channel, "Watch", view)
    assert rendering.sequence == 3
    assert rendering.frames[0].images[0].data == (300).to_bytes(4, "little") * 32 * 24
