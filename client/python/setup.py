"""Generates farlight.v1 from the repository's proto files when the package is built."""

import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc
from setuptools import setup
from setuptools.command.build_py import build_py

HERE = Path(__file__).resolve().parent
PROTOS = HERE.parents[1] / "proto"

# protoc's own modules refuse any protobuf older than protoc, which would force an upgrade on
# simulators that pin it. These hold the same descriptors and load in every supported version.
MODULE = """\
# Generated from {name}.
from google.protobuf import descriptor_pool
from google.protobuf.internal import builder
{imports}
DESCRIPTOR = descriptor_pool.Default().AddSerializedFile({descriptor!r})
builder.BuildMessageAndEnumDescriptors(DESCRIPTOR, globals())
builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, __name__, globals())
"""


def module_path(proto: str) -> str:
    return proto.removesuffix(".proto") + "_pb2"


class BuildWithProtos(build_py):
    def run(self) -> None:
        protos = [str(path) for path in sorted(PROTOS.glob("farlight/v1/*.proto"))]
        with tempfile.NamedTemporaryFile() as output:
            options = [f"-I{PROTOS}", f"--pyi_out={HERE}", f"--descriptor_set_out={output.name}"]
            if protoc.main(["protoc", *options, *protos]) != 0:
                raise SystemExit(f"cannot compile {PROTOS}; install from a clone of the repository")
            files = FileDescriptorSet.FromString(Path(output.name).read_bytes()).file
        for file in files:
            modules = [module_path(name).replace("/", ".") for name in file.dependency]
            imports = "".join(f"import {module}\n" for module in modules)
            text = MODULE.format(
                name=file.name, imports=imports, descriptor=file.SerializeToString()
            )
            (HERE / f"{module_path(file.name)}.py").write_text(text)
        super().run()


setup(cmdclass={"build_py": BuildWithProtos})
