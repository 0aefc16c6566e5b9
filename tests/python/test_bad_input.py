"""Bad input fails its own request, and no more."""

import base64
import contextlib
import copy
import ctypes
import io
import json
import os
import socket
import struct
import zlib

import grpc
import numpy as np
import OpenEXR
import pytest
from google.protobuf.descriptor import FieldDescriptor
from PIL import Image

import farlight
import test_mesh_files as meshes
from conftest import wall_scene
from farlight.v1 import service_pb2 as pb
from gltf import Gltf, data_uri
from load import LONG, MB, call, figure, megabytes, open_channel, timed, watched
from posts import card_scene, post


@pytest.fixture(scope="module")
def server():
    with watched() as started:
        yield started


def refusal(server, scene, kind=farlight.Error):
    before = megabytes(server.process)
    with timed("Refusal (s)", 1), pytest.raises(kind) as error:
        server.client.open(scene)
    figure("Growth (MB)", megabytes(server.process) - before, 50)
    assert len(str(error.value)) < 2048
    return str(error.value)


def spoiled(path, value):
    model = Gltf()
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[9, 9, 9]]])
    *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
    owner = model
    for key in outer:
        owner = owner[key]
    owner[last] = value
    return model


SPARSE = {
    "count": 9,
    "indices": {"bufferView": 3, "componentType": 5123},
    "values": {"bufferView": 0},
}
DOUBLING = [{"children": [i + 1, i + 1]} for i in range(40)] + [{"mesh": 0}]


@pytest.mark.parametrize(
    ("path", "value", "place"),
    [
        ("bufferViews.0.byteLength", 10**9, "bufferViews[0]"),
        ("bufferViews.0.byteOffset", 2**63, "bufferViews[0]"),
        ("accessors.0.count", 2**31, "accessors[0]"),
        ("accessors.0.sparse", SPARSE, "accessors[0]"),
        ("meshes.0.primitives.0.attributes.POSITION", 99, "primitives[0]"),
        ("meshes.0.primitives.0.material", 99, "primitives[0]"),
        ("meshes.0.primitives.0.mode", 9, "primitives[0]"),
        ("meshes.0.primitives.0", {}, "primitives[0]"),
        ("nodes.0.mesh", 4294967296, "nodes[0]"),
        ("nodes.0.children", [0], "nodes[0]"),
        ("nodes.0.children", [7], "nodes[7]"),
        ("nodes.0.matrix", [1, 2], "nodes[0]"),
        ("nodes", DOUBLING, "nodes["),
        ("scene", 3, "scene"),
        ("textures.0.source", 5, "textures[0]"),
        ("images.0", {"bufferView": 99, "mimeType": "image/png"}, "images[0]"),
        ("buffers.0.uri", "data:application/octet-stream;base64," + "!" * 4 * MB, "buffers[0]"),
        ("buffers.0.uri", data_uri(struct.pack("<12f", *[np.nan] * 12)), "primitives[0]"),
        ("buffers.3.uri", data_uri(struct.pack("<6H", 0, 1, 2, 0, 2, 99)), "primitives[0]"),
        ("buffers", [{"byteLength": MB}] * 300, "buffers["),
        ("asset.version", "1.0", "version"),
        ("asset", [], "asset.version"),
        ("extensionsRequired", ["EXT_unknown"], "EXT_unknown"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_malformed_gltf_is_refused_by_its_place(server, tmp_path, path, value, place):
    assert place in refusal(server, spoiled(path, value).save(tmp_path), farlight.InvalidInputError)


def test_deep_nesting_is_refused(server, tmp_path):
    (tmp_path / "deep.gltf").write_text('{"extras": ' + "[" * 20_000 + "]" * 20_000 + "}")
    assert "--max-json-depth" in refusal(server, tmp_path / "deep.gltf")


def glb():
    model = Gltf()
    blob = b""
    for view, buffer in zip(model["bufferViews"], model["buffers"], strict=True):
        view |= {"buffer": 0, "byteOffset": len(blob)}
        blob += base64.b64decode(buffer["uri"].partition(",")[2])
    text = json.dumps(model | {"buffers": [{"byteLength": len(blob)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(blob), b"BIN")
        + blob
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def whole_file(kind, folder):
    noise = np.random.default_rng(2).integers(1, 255, (8, 16, 4), np.uint8)
    if kind in ("png", "jpeg"):
        Image.fromarray(noise[..., :3]).save(encoded := io.BytesIO(), kind)
        return encoded.getvalue()
    if kind == "exr":
        OpenEXR.File({}, {"RGB": noise[..., :3].astype("f2")}).write(str(folder / "whole.exr"))
        return (folder / "whole.exr").read_bytes()
    return {
        "hdr": b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n" + (noise | 64).tobytes(),
        "gltf": json.dumps(Gltf()).encode(),
        "glb": glb(),
        "obj": meshes.obj(),
        "stl": meshes.binary_stl(),
        "ply": meshes.ply("binary_little_endian"),
    }[kind]


@pytest.mark.parametrize("kind", ["gltf", "glb", "obj", "stl", "ply", "png", "jpeg", "hdr", "exr"])
def test_every_cut_of_a_file_is_refused(server, tmp_path, kind):
    whole, path = whole_file(kind, tmp_path), tmp_path / f"cut.{kind}"
    scene = {"environment": {"map": path}} if kind in ("png", "jpeg", "hdr", "exr") else path
    for length in np.linspace(0, len(whole) - 1, 200 if LONG else 12, dtype=int):
        path.write_bytes(whole[:length])
        # Nothing marks the end of an OBJ file.
        refused = (
            contextlib.suppress(farlight.InvalidInputError, UserWarning)
            if kind == "obj"
            else pytest.raises(farlight.InvalidInputError, match=f"cut.{kind}")
        )
        with timed("", 2), refused:
            server.client.open(scene).close()
    path.write_bytes(whole)
    server.client.open(scene).close()


def png(width, height, stream):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(stream))
        + chunk(b"IEND", b"")
    )


def test_small_files_that_claim_much(server, tmp_path):
    for name, content in {
        "wide.png": png(100_000, 100_000, b"\0" * 9),
        "wide.hdr": b"#?RADIANCE\n\n-Y 100000 +X 200000\n",
    }.items():
        (tmp_path / name).write_bytes(content)
        assert "--max-image-side" in refusal(server, {"environment": {"map": tmp_path / name}})
    (tmp_path / "many.ply").write_bytes(meshes.ply().replace(b"vertex 8", b"vertex 2000000000"))
    assert "many.ply" in refusal(server, tmp_path / "many.ply")
    (tmp_path / "long.png").write_bytes(png(2, 1, bytes(200 * MB)))
    before = megabytes(server.process, "VmHWM")
    with contextlib.suppress(farlight.InvalidInputError):
        server.client.open({"environment": {"map": tmp_path / "long.png"}}).close()
    figure("Growth (MB)", megabytes(server.process, "VmHWM") - before, 64)


@contextlib.contextmanager
def opens_of(path):
    """Yields a function that tells whether any process has opened the file."""
    libc = ctypes.CDLL(None)
    with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb", 0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(path), 0x20) > 0
        yield lambda: events.read(4096) is not None


def test_no_name_in_a_file_makes_the_server_open_or_fetch_it(server, tmp_path):
    marker = tmp_path / "marker.bin"
    marker.write_bytes(bytes(48))
    upward = "../" * 20 + str(marker)[1:]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        opens_of(marker) as opened,
        open_channel(server.address) as channel,
    ):
        names = [
            str(marker),
            upward,
            upward.replace("..", "%2e%2e"),
            f"file://{marker}",
            f"http://127.0.0.1:{listener.getsockname()[1]}/marker.bin",
        ]

        def answer(path, text):
            files = {}
            embedded = {path: base64.b64encode(text.encode()).decode()}
            scene = json.dumps(
                {"objects": [{"name": "a", "model": path}], "embedded": embedded}
            ).encode()
            try:
                while True:
                    (response,) = call(
                        channel,
                        "OpenSession",
                        pb.OpenSessionRequest(scene={"json": scene, "files": files}),
                    )
                    if not response.HasField("needs"):
                        return list(response.warnings)
                    files |= {name: {"error": "withheld"} for name in response.needs.paths}
            except grpc.RpcError as error:
                return error.details()

        def answers():
            for name in names:
                posted = card_scene()
                posted["buffers"][0]["uri"] = name
                yield post(server.http, posted)
                yield answer("a.gltf", json.dumps(posted))
                yield answer("a.obj", f"mtllib {name}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")

        there = list(answers())
        assert all(there)
        assert not opened()
        marker.read_bytes()
        assert opened()
        marker.unlink()
        assert list(answers()) == there
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def numbers_in(message, place=""):
    """Yields the name of each number or enum that a message can hold, and a function to set it."""
    for field in message.DESCRIPTOR.fields:
        name = f"{place}.{field.name}"
        if field.type == FieldDescriptor.TYPE_MESSAGE and not field.is_repeated:
            for inner, kind, put in numbers_in(getattr(message, field.name), name):
                yield (
                    inner,
                    kind,
                    lambda m, value, field=field, put=put: put(getattr(m, field.name), value),
                )
        elif field.type in (
            FieldDescriptor.TYPE_DOUBLE,
            FieldDescriptor.TYPE_FLOAT,
            FieldDescriptor.TYPE_ENUM,
        ):

            def put(m, value, field=field):
                if field.is_repeated:
                    getattr(m, field.name).extend([value] * (16 if field.name == "matrix" else 3))
                else:
                    setattr(m, field.name, value)

            yield name, field.type, put


def test_no_field_takes_a_value_that_is_not_a_number(server):
    scene = wall_scene() | {
        "lights": [{"name": "lamp", "point": {}}],
        "environment": {"color": [1, 1, 1]},
    }
    with server.client.open(scene) as session, open_channel(server.address) as channel:
        before = session.render()
        change = {
            "objects": [{"name": "wall"}],
            "lights": [{"name": "lamp"}],
            "cameras": [{"name": "main"}],
        }
        blank = pb.StepRequest(session=session.id, edit={"change": change}, views=[{}])
        owners = [
            *(lambda r, key=key: getattr(r.edit.change, key)[0] for key in change),
            *(
                lambda r, key=key: getattr(r.edit.change, key)
                for key in ("environment", "settings")
            ),
            lambda r: r.edit.poses["wall"],
            lambda r: r.views[0],
        ]
        requests = {}
        for owner in owners:
            for name, kind, put in numbers_in(owner(copy.deepcopy(blank))):
                for value in [77] if kind == FieldDescriptor.TYPE_ENUM else [np.nan, np.inf]:
                    put(owner(request := copy.deepcopy(blank)), value)
                    requests[len(requests), name] = request
        assert len(requests) > 300
        answers = call(channel, "Step", *requests.values())
        for (_, name), answer in zip(requests, answers, strict=True):
            assert answer.error.code == grpc.StatusCode.INVALID_ARGUMENT.value[0], name
            assert name.split(".")[1] in answer.error.message
        after = session.render()
        assert after.scene_version == before.scene_version
        assert (after["main"].color == before["main"].color).all()


@pytest.mark.parametrize("method", ["Step", "Watch", "Update", "OpenSession", "Render"])
def test_text_that_is_not_utf_8_gets_a_message(server, method):
    latin = (
        b"\x0a\x03\x0a\x01\xe9"
        if method == "Render"
        else b"\x22\x01\xe9"
        if method == "OpenSession"
        else b"\x0a\x01\xe9"
    )
    with open_channel(server.address) as channel, pytest.raises(grpc.RpcError) as error:
        call(channel, method, latin)
    assert error.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert "UTF-8" in error.value.details()
