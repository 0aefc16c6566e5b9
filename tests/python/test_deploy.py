"""The files of deploy/, in the real programs. `./dev test-deploy` runs them, as root."""

import contextlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BLOCKS, DEMO, PROGRAM, ROOT, eventually, free_port, run
from deploying import DEPLOY, ON_REQUEST, in_a_line, shell

pytestmark = ON_REQUEST


@pytest.fixture
def daemon(tmp_path):
    with contextlib.ExitStack() as running, (tmp_path / "daemons.log").open("w") as log:

        def start(*command, **options):
            running.callback(
                running.enter_context(
                    subprocess.Popen(command, stdout=log, stderr=log, **options)
                ).kill
            )

        yield start


def succeeds(*command, **options):
    return subprocess.run(command, capture_output=True, **options).returncode == 0


def from_the_manual(program):
    """Its lines that start that program."""
    text = "".join(text for language, text in BLOCKS.values() if language == "sh")
    lines = re.findall(rf"^{program} .*(?:\n  .*)*", text, re.M)
    assert lines
    return ["bash", "-ec", "\n".join(lines)]


def test_grpcurl_draws_a_picture(address):
    *bash, lines = from_the_manual("grpcurl")
    assert '"data": "iVBORw0KGgo' in shell(
        *bash, lines.replace("127.0.0.1:50051", address)
    )  # A PNG.


def test_an_array_runs_on_two_nodes_of_slurm(tmp_path, daemon):
    (tmp_path / "slurm.conf").write_text(f"""
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={free_port()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={tmp_path}/munge.socket
StateSaveLocation={tmp_path}/state
SlurmdSpoolDir={tmp_path}/spool-%n
SlurmctldPidFile={tmp_path}/controller.pid
SlurmdPidFile={tmp_path}/%n.pid
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
NodeName=DEFAULT CPUs=2 RealMemory=4096
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={free_port()}
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={free_port()}
PartitionName=all Nodes=ALL Default=YES
""")
    (tmp_path / "munge.key").write_bytes(os.urandom(64))
    places = [f"--{name}-file={tmp_path}/munge.{name}" for name in ("key", "pid", "seed")]
    daemon("munged", "--foreground", "--force", f"--socket={tmp_path}/munge.socket", *places)
    eventually((tmp_path / "munge.socket").exists)
    variables = os.environ | {
        "SLURM_CONF": f"{tmp_path}/slurm.conf",
        "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
    }
    # Slurm listens on the address of the host's name, so that is made "localhost".
    for command in ("slurmctld -D", "slurmd -D -N one", "slurmd -D -N two"):
        daemon(
            "unshare", "--uts", "sh", "-c", f"hostname localhost && exec {command}", env=variables
        )
    eventually(
        lambda: (
            subprocess.run(["sinfo", "-ho", "%D %t"], env=variables, capture_output=True).stdout
            == b"2 idle\n"
        )
    )
    job = {"scene": str(DEMO / "scene.json"), "frames": 32, "turntable": {"distance": 2}}
    (tmp_path / "my.job.json").write_text(json.dumps(job))
    (tmp_path / "deploy").symlink_to(DEPLOY)
    shell(*from_the_manual("sbatch"), env=variables | {"SBATCH_WAIT": "1"}, cwd=tmp_path)
    used = re.findall(r"Allocate .* NodeList=(\w+)", (tmp_path / "daemons.log").read_text())
    assert set(used) == {"one", "two"}
    run("collect", tmp_path / "frames", check=True)
    run("render", tmp_path / "my.job.json", "--out", tmp_path / "whole", check=True)
    assert (tmp_path / "frames/manifest.jsonl").read_text() == (
        tmp_path / "whole/manifest.jsonl"
    ).read_text()


def test_kube_apiserver_takes_the_manifests(tmp_path, daemon):
    store, peers, port = (
        f"http://127.0.0.1:{free_port()}",
        f"http://127.0.0.1:{free_port()}",
        free_port(),
    )
    daemon(
        "etcd",
        f"--data-dir={tmp_path}/etcd",
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peers}",
    )
    shell("openssl", "genrsa", "-out", tmp_path / "key")
    token = os.urandom(16).hex()
    (tmp_path / "users").write_text(f"{token},test,test,system:masters\n")
    daemon(
        *f"""kube-apiserver --etcd-servers={store} --bind-address=127.0.0.1 --secure-port={port}
        --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir={tmp_path}
        --token-auth-file={tmp_path}/users --service-cluster-ip-range=10.0.0.0/24
        --service-account-issuer=test --service-account-key-file={tmp_path}/key
        --service-account-signing-key-file={tmp_path}/key""".split()
    )
    kubectl = f"""kubectl --kubeconfig=/dev/null --cache-dir={tmp_path}
        --server=https://127.0.0.1:{port} --token={token}
        --certificate-authority={tmp_path}/apiserver.crt --warnings-as-errors""".split()
    eventually(lambda: succeeds(*kubectl, "get", "namespace", "default"), 90)
    shell(*kubectl, "label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")
    *bash, lines = from_the_manual("kubectl")
    shell(*bash, lines.replace("kubectl", " ".join(kubectl)), cwd=ROOT)
    shell(*kubectl, "apply", "--validate=strict", "-k", DEPLOY / "kubernetes/gpu")
    server, farm = (
        json.loads(shell(*kubectl, "get", name, "-o", "json"))["spec"]["template"]["spec"][
            "containers"
        ][0]
        for name in ("deployment/farlight", "job/farlight-farm")
    )
    assert server["resources"]["limits"] == {"cpu": "2", "memory": "4Gi", "nvidia.com/gpu": "1"}
    assert "--shard=auto/16" in farm["args"]
    # Its flags are the program's, which gets as far as the secret.
    assert "/etc/farlight/token" in run(*server["args"]).stderr


def test_kustomize_sets_the_image(tmp_path):
    folder = shutil.copytree(DEPLOY / "kubernetes/server", tmp_path / "server")
    shell("bash", "-ec", in_a_line("kustomize "), cwd=folder)
    assert "image: REGISTRY/farlight\n" in shell("kustomize", "build", folder)


def test_cmake_finds_the_client(tmp_path, address):
    shell("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    (tmp_path / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 4.4)
project(user C CXX)
find_package(farlight REQUIRED)
add_executable(user user.cc)
target_link_libraries(user farlight::client)""")
    snippet = (ROOT / "docs/clients.md").read_text().split("```cpp")[1].split("```")[0]
    include, body = snippet.replace("127.0.0.1:50051", address).strip().split("\n", 1)
    (tmp_path / "user.cc").write_text(
        f'{include}\nint main() {{ {body} return png.substr(1, 3) != "PNG"; }}'
    )
    (tmp_path / "scene.json").write_text(
        '{"objects": [{"name": "ball"}], "cameras": [{"name": "main"}]}'
    )
    shell(
        "cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix"
    )
    shell("cmake", "--build", tmp_path / "build")
    shell(tmp_path / "build/user", cwd=tmp_path)


def test_pip_installs_from_a_git_url(tmp_path):
    shell("python3", "-m", "venv", tmp_path)
    shell(tmp_path / "bin/pip", "install", f"git+file://{ROOT}#subdirectory=client/python")
    drawing = (
        f"import farlight; print(farlight.connect().render('{DEMO}/scene.json')['main'].width)"
    )
    assert (
        shell(
            tmp_path / "bin/python",
            "-c",
            drawing,
            env=os.environ | {"FARLIGHT_PROGRAM": str(PROGRAM)},
        )
        == "960\n"
    )
