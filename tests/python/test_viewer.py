"""The viewer, in Chromium."""

import contextlib
import functools
import http.server
import io
import json
import os
import socket
import subprocess
import threading

import numpy as np
import pytest
from PIL import Image

from conftest import DEMO, PROGRAM, eventually, fetch, metrics, run, serving
from page import Page

POSE = {"position": [0, -3, 0], "look_at": [0, 0, 0]}
SCENE = {
    "objects": [
        {
            "name": "red",
            "box": {"size": [1, 1, 1]},
            "label": 7,
            "material": {"base_color": [0.5, 0, 0], "specular": 0},
        },
        {
            "name": "blue",
            "sphere": {"radius": 0.3},
            "pose": {"position": [-1.2, 0, 0.5]},
            "material": {"base_color": [0, 0, 1]},
        },
    ],
    "lights": [
        {"name": "key", "directional": {}, "intensity": np.pi, "pose": {"direction": [0, 1, 0]}}
    ],
    "cameras": [{"name": "main", "width": 200, "height": 100, "pose": POSE}],
    "settings": {"tone_map": "none", "background": [0, 0, 0]},
}
MIDDLE = (500, 320)


def middle(picture):
    return picture[picture.shape[0] // 2, picture.shape[1] // 2]


def near(color):
    return lambda picture: np.abs(middle(picture) - color).max() < 4


@pytest.fixture
def visit(browser):
    with contextlib.ExitStack() as pages:
        yield lambda *arguments, **options: pages.enter_context(
            contextlib.closing(Page(browser, *arguments, **options))
        )


@pytest.fixture
def session(client):
    return client.open(SCENE)


@pytest.fixture
def page(visit, session):
    opened = visit(session.viewer_url)
    opened.shows(near([188, 0, 0]))
    return opened


@pytest.fixture
def editor(page):
    page.press("Edit this program")
    return page


def test_a_drag_changes_the_picture_and_the_tracked_camera(page, session, visit):
    before = page.picture()
    np.testing.assert_allclose(
        eventually(lambda: session.tracked_camera() is not None)
        and session.tracked_camera()[:3, 3],
        [0, -3, 0],
    )
    page.drag((300, 320), (400, 360))
    after = page.picture()
    assert np.abs(after - before).mean() > 2
    pose = session.tracked_camera()
    assert pose[0, 3] < -1
    assert pose[2, 3] > 0.3
    assert np.linalg.norm(pose[:3, 3]) == pytest.approx(3)
    assert np.abs(session.render({"main": pose}, size=(1000, 640))["main"].color - after).mean() < 1
    assert np.abs(visit(page.tab.url).picture() - after).mean() < 0.1


def test_the_wheel_the_keys_and_a_double_click_move_the_camera(page, session):
    def eye():
        page.picture()
        return session.tracked_camera()

    page.tab.mouse.move(*MIDDLE)
    page.tab.mouse.wheel(0, 300)
    assert eye()[1, 3] < -4
    page.tab.keyboard.press("d", delay=200)
    assert eye()[0, 3] > 0.05
    page.drag((300, 320), (300, 360), button="right")
    assert eye()[2, 3] > 0.1
    right, down, _ = page.viewer("viewer.eye.project([0, -0.5, 0])")
    page.tab.mouse.dblclick(500 + 640 * right, 320 + 640 * down)
    eventually(lambda: eye()[2, 2] < -0.01)
    assert page.viewer("viewer.eye.target")[1] == pytest.approx(-0.5)
    page.tab.keyboard.press("f")
    lit = page.picture().max(-1) > 30
    assert lit.any()
    assert not lit[[0, -1]].any()


def test_two_fingers_zoom_on_a_phone(visit, session):
    page = visit(session.viewer_url, (390, 780), has_touch=True, is_mobile=True)
    page.picture()
    fingers = page.context.new_cdp_session(page.tab)
    for kind, gap in [("touchStart", 100), ("touchMove", 75), ("touchMove", 50), ("touchEnd", 0)]:
        points = [{"x": 195 + side * gap, "y": 400, "id": side + 1} for side in (-1, 1) if gap]
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.picture()
    assert session.tracked_camera()[1, 3] == pytest.approx(-6, abs=0.1)
    assert page.tab.evaluate("document.documentElement.scrollWidth") == 390


def test_a_script_sets_and_follows_the_camera(page, session):
    poses = session.follow_tracked_camera()
    session.set_tracked_camera({"position": [-1.2, -2, 0.5], "direction": [0, 1, 0]})
    page.shows(lambda picture: middle(picture)[2] > 200)
    np.testing.assert_allclose(next(poses)[:3, 3], [-1.2, -2, 0.5])
    page.drag((300, 320), (200, 320))
    assert next(poses)[0, 3] > -1.1
    session.close()
    assert list(poses) == []


def test_the_view_drives_a_camera_and_its_pose_is_copied(visit, session, tmp_path):
    page = visit(session.viewer_url + "&tracked_camera=on&camera=main")
    page.picture()
    page.drag((300, 320), (400, 320))
    page.picture()
    frame = session.render()["main"]
    assert frame.pose[0, 3] < -1
    np.testing.assert_allclose(frame.pose, session.tracked_camera(), atol=1e-9)

    def copied(form):
        page.press(form)
        return eventually(lambda: "Copied" in page.notice()) and page.tab.evaluate(
            "navigator.clipboard.readText()"
        )

    page.open("Share")
    assert json.loads(copied("JSON"))["position"] == pytest.approx(frame.pose[:3, 3], abs=1e-6)
    np.testing.assert_allclose(eval(copied("Python"))["main"].pose, frame.pose, atol=1e-5)
    (tmp_path / "scene.json").write_text(json.dumps(SCENE))
    path = f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"
    subprocess.run(
        copied("Shell"), shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": path}
    )
    assert (
        np.abs(
            np.array(Image.open(tmp_path / "frames/main/000000.color.png"), int) - frame.color
        ).mean()
        < 0.1
    )


def test_watching_changes_no_byte_of_a_simulation(page, session, client):
    steps = [{"red": {"position": [0, 0.1 * i, 0]}} for i in range(6)]
    alone = client.open(SCENE)
    page.choose("Camera", "main")
    for step, output in zip(
        steps, ["depth", "label", "normal", "instance", "false_color", "color"], strict=True
    ):
        page.choose("Output", output)
        page.type("Exposure value", 0.5)
        watched, unwatched = (each.render(step) for each in (session, alone))
        assert (watched["main"].color == unwatched["main"].color).all()
        assert watched.scene_version == unwatched.scene_version
        if output == "normal":
            page.shows(near([128, 128, 255]))
    page.shows(near([137, 0, 0]))
    assert page.picture().shape == (500, 1000, 3)
    page.tab.mouse.click(*MIDDLE)
    eventually(lambda: page.viewer("viewer.picked"))
    for words in ("red", "7", "3 m", "0.5, 0, 0 cd/m²"):
        page.tab.get_by_text(words, exact=True).wait_for()
    assert page.tab.get_by_label("Roughness", exact=True).is_disabled()
    page.open("Lights")
    page.choose("Add a light", "point")
    assert "A program owns this session" in page.notice()
    assert session.update() == alone.update()


def test_lights_are_edited_added_dragged_and_shown_alone(editor, session):
    editor.open("Lights")
    editor.choose("Light", "key")
    editor.type("Intensity value", np.pi / 2)
    editor.shows(near([137, 0, 0]))
    assert session.render()["main"].color[50, 100, 0] == 137
    editor.choose("Add a light", "point")
    editor.shows(lambda picture: middle(picture)[0] > 150)
    before = session.light_report().lights["point light"]
    knob = editor.tab.locator("#handles .chosen circle").bounding_box()
    editor.drag((knob["x"] + 11, knob["y"] + 11), MIDDLE)
    eventually(lambda: session.light_report().lights["point light"] > 1.3 * before)
    editor.choose("Light", "key")
    editor.press("Solo")
    editor.shows(near([137, 0, 0]))
    assert session.render()["main"].color[50, 100, 0] > 150


def test_a_clicked_object_s_material_is_edited(editor):
    editor.tab.mouse.click(*MIDDLE)
    editor.tab.get_by_label("Base colour").fill("#00c000")
    editor.shows(near([0, 192, 0]))


def test_two_settings_are_compared_and_the_tracer_refines(page):
    page.press("Compare")
    page.type("Exposure value", 0.5)
    page.shows(near([137, 0, 0]))
    shown = np.array(Image.open(io.BytesIO(page.tab.screenshot())).convert("RGB"), int)
    assert shown[250, [450, 550], 0] == pytest.approx([188, 137], abs=3)
    page.press("Compare")
    page.choose("Engine", "path")
    page.type("Samples value", 24)
    eventually(lambda: "24 samples" in page.tab.inner_text("#status"))
    page.shows(near([137, 0, 0]))


def test_dropped_files_join_the_scene_which_is_saved_whole(editor, tmp_path):
    (tmp_path / "Card.obj").write_text(
        "mtllib card.mtl\nusemtl a\nv -.2 -1 -.2\nv .2 -1 -.2\nv 0 -1 .3\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    (tmp_path / "card.mtl").write_text("newmtl a\nmap_Kd ../maps/Green.png\n")
    Image.new("RGB", (2, 2), (0, 200, 0)).save(tmp_path / "green.png")
    editor.drop(*tmp_path.iterdir())
    editor.shows(lambda picture: middle(picture)[1] > middle(picture)[0] + 50)
    editor.drop(DEMO / "studio.hdr")
    editor.shows(lambda picture: picture[5, 5].min() > 20)
    (tmp_path / "lamp.ies").write_text(
        "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 0\n0 90\n0\n5 0\n"
    )
    editor.drop(tmp_path / "lamp.ies")
    eventually(lambda: editor.viewer("viewer.lights.some((light) => light.profile)"))

    editor.open("Share")
    editor.type("Picture width", 1500)
    editor.type("Picture height", 90)
    picture = np.array(Image.open(editor.download("Save picture", tmp_path / "out/picture.png")))
    assert picture.shape == (90, 1500, 3)
    scene = editor.download("Save scene", tmp_path / "out/scene.json")
    run(
        "render",
        scene,
        "--camera=view",
        "--out",
        tmp_path,
        "--cache",
        tmp_path / "cache",
        check=True,
    )
    assert (np.array(Image.open(tmp_path / "view/000000.color.png")) == picture).all()

    (tmp_path / "bad.glb").write_bytes(b"glTF\x02\0\0\0")
    editor.drop(tmp_path / "bad.glb")
    eventually(lambda: "'bad.glb': the GLB is cut short" in editor.notice())


def test_the_page_and_its_edits_outlive_the_server(visit, tmp_path):
    (tmp_path / "scene.json").write_text(json.dumps(SCENE))
    with serving(tmp_path / "scene.json", verb="view") as (process, _, address):
        page = visit(process.stdout.readline().split()[-1])
        page.shows(near([188, 0, 0]))
        page.type("Exposure value", 0.5)
        page.drag((300, 320), (330, 320))
        before = page.picture()
        process.kill()
    eventually(lambda: "Reconnecting" in page.tab.inner_text("#status"))
    with serving(tmp_path / "scene.json", verb="view", http=address) as (_, _, address):
        eventually(lambda: metrics(address)["frames_total"] > 0)
        page.shows(lambda picture: (picture == before).all())
        page.drag((300, 320), (400, 320))
        assert (page.picture() != before).any()


def test_with_no_session_a_dropped_scene_opens_one(visit, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps(SCENE))
    token = "a-token-of-16-letters"
    with serving(f"--token={token}") as (_, _, address):
        page = visit(f"http://{address}/token/{token}/")
        page.tab.get_by_text("Drop a model").wait_for()
        page.drop(tmp_path / "mine.json")
        page.shows(near([188, 0, 0]))


def test_a_slow_page_gets_the_last_pose_and_no_backlog(page):
    seen = page.viewer("""await new Promise((done) => {
        const seen = [];
        viewer.addEventListener("frame", ({ detail }) => {
          seen.push([detail.sequence, detail.frames[0].pose.position[0] ?? 0]);
          for (const end = performance.now() + 100; performance.now() < end; );
          if (Math.abs(seen.at(-1)[1] - 2.4) < 1e-9) done(seen);
        });
        let sent = 0;
        const start = performance.now();
        const timer = setInterval(() => {
          while (sent < Math.min((performance.now() - start) * 0.24, 240))
            viewer.fly((eye) => (eye.position = [++sent / 100, -3, 0]));
          if (sent == 240) clearInterval(timer);
        }, 4);
    })""")
    sequences = [sequence for sequence, _ in seen]
    assert sequences == sorted(set(sequences))
    assert len(seen) < 20


def test_it_works_through_one_forwarded_port(visit, session, server):
    def carry(source, target):
        with contextlib.suppress(OSError), source:
            while data := source.recv(1 << 16):
                target.sendall(data)

    def forward():
        with contextlib.suppress(OSError):
            while ends := (port.accept()[0], socket.create_connection(server[2].split(":"))):
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=carry, args=pair, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as port:
        threading.Thread(target=forward, daemon=True).start()
        origin = f"http://localhost:{port.getsockname()[1]}/"
        page = visit(f"{origin}?session={session.id}")
        page.shows(near([188, 0, 0]))
        assert all(url.startswith(origin) for url in page.requests)


def test_names_stay_text(visit, client):
    name = "<img src=x onerror='window.ran=1'><script>window.ran=1</script>"
    scene = SCENE | {
        "lights": [SCENE["lights"][0] | {"name": name}],
        "objects": [SCENE["objects"][0] | {"name": name + "!"}],
    }
    page = visit(client.open(scene, name=name).viewer_url)
    page.picture()
    page.open("Lights")
    page.tab.mouse.click(420, 400)  # Clear of the light's handle.
    page.tab.get_by_text(name + "!").wait_for()
    assert name in page.tab.title()
    assert page.tab.text_content("#handles text") == name
    assert page.tab.evaluate("window.ran") is None


def test_a_page_from_another_port_can_do_nothing(visit, session, server, tmp_path):
    target = server[2]
    (tmp_path / "index.html").write_text(
        f"""<form method=post enctype=multipart/form-data action="http://{target}/render">
        <input name=scene></form>"""
    )
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = visit(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    before = metrics(target)
    opening = f"""new Promise((done) => Object.assign(new WebSocket('ws://{target}/api/watch'),
        {{onopen: () => done('open'), onerror: () => done('refused')}}))"""
    assert page.tab.evaluate(opening) == "refused"
    with page.tab.expect_response(f"http://{target}/render") as posted:
        page.tab.evaluate("document.forms[0].submit()")
    assert posted.value.status == 403
    assert metrics(target)["frames_total"] == before["frames_total"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:8"}, 200),
        ({"Host": "farm.test"}, 200),
        ({"Origin": "https://lab.test"}, 200),
        ({"Host": "localhost:5", "Origin": "http://localhost:5"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Host": "127.0.0.1.example.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:5", "Origin": "http://localhost:6"}, 403),
    ],
)
def test_only_known_hosts_and_origins_are_served(guarded, headers, status):
    for path, body in [("/", None), ("/healthz", None), ("/api/sessions", "{}")]:
        answer = fetch(guarded, path, body, **headers)
        assert answer[0] == status
        assert answer[2]["X-Content-Type-Options"] == "nosniff"
        assert "frame-ancestors 'none'" in answer[2]["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in answer[2]
    assert fetch(guarded, "/api/open")[0] == 405


@pytest.fixture(scope="module")
def guarded():
    with serving("--allow-host=Farm.test", "--allow-origin=https://lab.test") as (_, _, address):
        yield address


def test_a_saved_scene_is_the_scene_that_the_edits_left(client, server, tmp_path):
    rng = np.random.default_rng(3)
    cloth = {"positions": rng.uniform(-1, 1, (9, 3)), "colors": rng.uniform(0, 1, (9, 3))}
    session = client.open(DEMO / "scene.json")
    changes = [
        {"lights": [{"name": "sun", "temperature_k": 3000}]},
        {"lights": [{"name": "sun", "color": [0.5, 1, 0.5]}]},
        {"environment": {"studio": True, "constellation": 3, "placement": "penrose"}},
        {"environment": {"map": DEMO / "studio.hdr", "ground": {"height": 1}}},
        {"environment": {"color": [0.2, 0.3, 0.4]}},
        {
            "cameras": [
                {
                    "name": "main",
                    "intrinsics": {"fx": 90, "fy": 80, "cx": 40, "cy": 30},
                    "width": 80,
                    "height": 60,
                }
            ]
        },
        {"cameras": [{"name": "main", "width": 64, "height": 64}]},
        {"cameras": [{"name": "main", "fov_y_deg": 50, "distortion": {"fisheye": [0, 0, 0, 0]}}]},
        {"cameras": [{"name": "main", "orthographic": {"height": 2}}]},
        {"objects": [{"name": "stage", "material": {"base_color": [1, 0, 0, 0.5]}}]},
        {
            "objects": [
                {
                    "name": "stage",
                    "material": {"base_color": [0, 1, 0], "roughness": 0.2},
                    "box": {"size": [1, 1, 0.1]},
                }
            ]
        },
        {"settings": {"ev100": -1}},
        {"settings": {"auto_exposure": True}},
    ]
    session.update(add={"objects": [{"name": "cloth", "mesh": cloth}]}, change=changes[5])
    for index in rng.integers(len(changes), size=25):
        frame = session.render(
            {"cloth": {"position": rng.uniform(0, 0.2, 3)}},
            change=changes[index],
            vertices={"cloth": rng.uniform(-0.3, 0.3, (9, 3))},
            cameras=["main"],
        )["main"]
        (tmp_path / "saved.json").write_bytes(
            fetch(server[2], "/api/scene", json.dumps({"session": session.id}))[1]
        )
        again = client.render(tmp_path / "saved.json", cameras=["main"])["main"]
        assert np.abs(again.color.astype(int) - frame.color).mean() < 0.05
