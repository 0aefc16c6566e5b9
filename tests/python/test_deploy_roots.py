"""The packages and the image, in clean roots. `./dev test-deploy` runs them, as root."""

import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from conftest import DEMO, ROOT, free_port
from deploying import DEPLOY, ON_REQUEST, in_a_line, shell

pytestmark = ON_REQUEST


@pytest.fixture(scope="module")
def buildah():
    """With "base", a bare Debian 12 that reaches packages as this machine does, and "mamba"."""
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {"BUILDAH_ISOLATION": "chroot", "BUILDAH_FORMAT": "docker"}

        def call(*arguments):
            return shell(
                "buildah",
                "--storage-driver=vfs",
                f"--root={folder}/store",
                f"--runroot={folder}/run",
                *arguments,
                env=variables,
            ).strip()

        root = Path(call("mount", call("from", "--name=bare", "scratch")))
        mirror = shell(
            "apt-get", "indextargets", "--format=$(REPO_URI)", "Codename: bookworm"
        ).split()[0]
        shell(
            "debootstrap",
            "--variant=minbase",
            "--include=ca-certificates",
            "bookworm",
            root,
            mirror,
        )
        for path in map(
            Path,
            [
                "/etc/ssl/certs/ca-certificates.crt",
                "/etc/pip.conf",
                *Path("/usr/local/share/ca-certificates").glob("*"),
            ],
        ):
            if path.is_file():
                shutil.copy(path, root / path.relative_to("/"))
        call("config", "--env=PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "bare")
        call("commit", "--rm", "bare", "base")
        call("copy", call("from", "--name=tool", "scratch"), shutil.which("micromamba"), "/bin/")
        call("commit", "--rm", "tool", "mamba")
        yield call


# It runs in the container, with `farlight` on PATH.
DEMO_AND_VIEWER = r"""set -e; cd /tmp
farlight --version && farlight demo demo && farlight render demo/scene.json --out frames
test -s frames/main/000000.color.png
coproc farlight view demo/scene.json --grpc 127.0.0.1:0 --http 127.0.0.1:$0 --exit-with-stdin
read -u "$COPROC" && exec 3<>/dev/tcp/127.0.0.1/$0
printf 'GET / HTTP/1.0\r\nHost: localhost\r\n\r\n' >&3 && grep '<title>' <&3
"""


@contextlib.contextmanager
def container(buildah, image, *options):
    buildah("from", "--pull-never", "--name=root", *options, image)
    try:
        yield lambda script: buildah("run", "root", "bash", "-c", script, str(free_port()))
    finally:
        buildah("rm", "root")


INSTALL = "apt-get update -qq && apt-get install -y -qq --no-install-recommends"
PACKAGES = f"--volume={ROOT}/build/packages:/packages:ro"


def test_the_deb_works_in_a_clean_root(buildah):
    with container(buildah, "base", PACKAGES) as inside:
        inside(f"{INSTALL} /packages/*.deb")
        assert "Farlight" in inside(DEMO_AND_VIEWER)
        assert "_farlight" in inside("cat /usr/share/bash-completion/completions/farlight")


def test_the_wheel_works_in_a_clean_root(buildah):
    micromamba = f"--volume={shutil.which('micromamba')}:/usr/local/bin/micromamba:ro"
    with container(buildah, "base", PACKAGES, micromamba) as inside:
        inside(
            f"{INSTALL} libegl-mesa0 libgl1-mesa-dri"
            " && micromamba create -qy -p /p -c conda-forge python=3.15"
            " && /p/bin/python -m venv /v && /v/bin/pip install /packages/*.whl"
        )
        assert "Farlight" in inside(f"PATH=/v/bin:$PATH; {DEMO_AND_VIEWER}")
        drawing = "import farlight; frames = farlight.connect().render('/tmp/demo/scene.json')"
        drawing += "; print(frames['main'].color.shape)"
        assert inside(f'/v/bin/python -c "{drawing}"') == "(540, 960, 3)"


@pytest.fixture(scope="module")
def image(buildah):
    cache = shell("ccache", "--get-config", "cache_dir").strip()
    buildah(
        "bud",
        "--pull-never",
        "--build-arg=BASE=base",
        "--build-arg=MAMBA=mamba",
        f"--volume={cache}:/root/.cache/ccache",
        "-t",
        "farlight",
        ROOT,
    )
    return "farlight"


def test_the_image_draws_and_checks_its_health(buildah, image):
    check = json.loads(buildah("inspect", "--type=image", image))["Docker"]["config"][
        "Healthcheck"
    ]["Test"][1].replace("8000", "'$0'")
    print("The image takes", buildah("images", "--format={{.Size}}", image))
    with container(buildah, image) as inside:
        assert inside("id -u") == "1000"
        assert "Farlight" in inside(DEMO_AND_VIEWER)
        serve = "coproc farlight serve --grpc 127.0.0.1:0 --http 127.0.0.1:$0 --exit-with-stdin"
        serve += "; read -u $COPROC"
        assert inside(f"{check}; echo $?; {serve}; {check}; echo $?").split() == ["1", "0"]


def isolated(script, **options):
    """Its network, mounts and processes end with it, and its cgroups lie within this one's."""
    start = """ip link set lo up
    mount -t tmpfs none /run && mount -t sysfs none /sys
    if [ $(wc -l </proc/self/cgroup) = 1 ]; then
      mount -t cgroup2 none /sys/fs/cgroup
    else
      mount -t tmpfs none /sys/fs/cgroup
      for each in $(cut -d: -f2 /proc/self/cgroup); do
        mount --mkdir -t cgroup -o $each none /sys/fs/cgroup/${each#name=}
      done
    fi
    """
    spaces = ["--net", "--mount-proc", "--pid", "--kill-child", "--cgroup", "--uts", "--ipc"]
    return shell(
        "timeout", "-sKILL", "200", "unshare", *spaces, "bash", "-ec", start + script, **options
    )


def test_systemd_runs_the_deb_s_service(buildah):
    with container(buildah, "base", PACKAGES) as inside:
        inside(f"{INSTALL} systemd /packages/*.deb")
        root = Path(buildah("mount", "root"))
        (root / "check").write_text(f"""exec &>/said; trap 'journalctl -n20' EXIT; set -e; cd /tmp
            {in_a_line("systemctl ")}
            timeout 30 bash -c 'until (: </dev/tcp/127.0.0.1/50051); do sleep 1; done'
            farlight demo demo
            farlight render demo/scene.json --server 127.0.0.1:50051 --out /out
            systemctl stop farlight && systemctl show -p Result,NRestarts farlight""")
        isolated(f"""systemd-nspawn -b -D {root} --register=no --keep-unit --console=passive \
            'systemd.run="bash /check"' systemd.run_{{success,failure}}_action=poweroff-force || :
            find /sys/fs/cgroup -depth -type d -regex '.*/\\(payload.*\\|supervisor\\)' -delete""")
        said = (root / "said").read_text()
        assert {"Result=success", "NRestarts=0"} < set(said.split()), said
        assert (root / "out/main/000000.color.png").exists()


def test_docker_and_compose_run_the_image(buildah, image, tmp_path):
    """buildah has built it, as this engine has no route to any package."""
    buildah("push", image, f"docker-archive:{tmp_path}/image.tar:farlight:latest")
    (tmp_path / "cli-plugins").mkdir()
    (tmp_path / "cli-plugins/docker-compose").symlink_to(
        ROOT / "build/deploy-tools/bin/docker-compose"
    )
    (tmp_path / "draw.py").write_text(f"""import farlight
with farlight.connect("127.0.0.1:50051").open("{DEMO}/scene.json", record="run") as session:
    assert session.render()["main"].color.any()""")
    script = f"""export DOCKER_HOST=unix:///run/docker.sock DOCKER_CONFIG={tmp_path}
    unset DOCKER_CONTEXT
    dockerd --data-root={tmp_path}/data --cgroup-parent=/farlight-test &>{tmp_path}/engine.log &
    until docker load -i {tmp_path}/image.tar; do sleep 1; done
    served() {{
      until docker ps | grep '(healthy)'; do sleep 1; done
      (cd $(mktemp -dp {tmp_path}) && {sys.executable} ../draw.py)
      docker stop $(docker ps -q)
    }}
    {in_a_line("docker build ").split("&&")[1]} 2>&1 | tee {tmp_path}/said &
    until FARLIGHT_TOKEN=$(grep -om1 '[0-9a-f]\\{{32\\}}' {tmp_path}/said); do sleep 1; done
    export FARLIGHT_TOKEN && served
    {in_a_line("docker compose ")} &
    served
    find /sys/fs/cgroup -depth -name farlight-test -delete
    docker ps --all --format 'ended: {{{{.Status}}}}'
    docker compose -f compose.yaml -f gpu.yaml config"""
    said = isolated(script, cwd=DEPLOY / "compose")
    assert said.count("ended: Exited (0)") == 2
    assert "driver: nvidia" in said
