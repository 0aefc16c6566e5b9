import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import farlight
from test_mesh_files import binary_stl

ARM = """<?xml version="1.0"?>
<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base"><visual><geometry><cylinder radius=".2" length=".1"/></geometry></visual></link>
  <link name="upper">
    <visual><origin xyz="0.1 0 0"/><material name="red"/>
      <geometry><mesh filename="package://my_arm/meshes/part.STL" scale="0.5 0.5 0.5"/></geometry>
    </visual>
    <collision><geometry><mesh filename="package://absent/hull.stl"/></geometry></collision>
  </link>
  <link name="slider"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual></link>
  <link name="finger"><visual><geometry><sphere radius="0.05"/></geometry></visual></link>
  <joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/>
    <origin xyz="0 0 0.5" rpy="0.1 0.2 0.3"/><axis xyz="0 2 0"/></joint>
  <joint name="reach" type="prismatic"><parent link="upper"/><child link="slider"/></joint>
  <joint name="grip" type="prismatic"><parent link="slider"/><child link="finger"/>
    <axis xyz="0 0 1"/><mimic joint="reach" multiplier="-0.5" offset="0.1"/></joint>
</robot>"""


@pytest.fixture
def urdf(tmp_path):
    for folder in ("urdf", "meshes"):
        (tmp_path / folder).mkdir()
    (tmp_path / "package.xml").write_text("<package><name>my_arm</name></package>")
    (tmp_path / "meshes/part.STL").write_bytes(binary_stl())
    (tmp_path / "urdf/arm.urdf").write_text(ARM.replace("\n", "\r\n"), "utf-8-sig")
    return tmp_path / "urdf/arm.urdf"


def test_joints_move_links_as_forward_kinematics_says(client, urdf):
    robot = farlight.Robot(urdf)
    assert robot.joints == ["shoulder", "reach"]
    camera = {"name": "main", "pose": {"position": [0, -4, 1], "look_at": [0, 0, 0.5]}}
    session = client.open({"objects": robot.objects, "cameras": [camera]})
    for angle, reach in [(0, 0), *np.random.default_rng(1).uniform(0.4, 0.8, (3, 2))]:
        poses = robot.poses([angle, reach]) if angle else {}
        frame = session.render(poses, outputs=["objects", "albedo", "label"])["main"]
        turn = Rotation.from_euler("xyz", [0.1, 0.2, 0.3]) * Rotation.from_rotvec([0, angle, 0])
        finger = frame.objects["arm/finger/0"].world_from_object[:3, 3]
        np.testing.assert_allclose(
            finger, np.add(turn.apply([reach, 0, 0.1 - reach / 2]), [0, 0, 0.5])
        )
    np.testing.assert_allclose(frame.objects["arm/upper/0"].box_3d_size, [0.1, 0.2, 0.3], rtol=1e-6)
    assert np.unique(frame.albedo[frame.label == robot.labels["upper"]], axis=0).tolist() == [
        [1, 0, 0]
    ]


def test_a_package_elsewhere_is_found_by_name_or_by_the_ros_path(
    urdf, tmp_path_factory, monkeypatch
):
    moved = tmp_path_factory.mktemp("away") / "arm.urdf"
    moved.write_text(ARM.replace("my_arm", urdf.parents[1].name + "_"))
    with pytest.raises(
        farlight.NotFoundError, match=r"arm.urdf: link 'upper': cannot find the package"
    ):
        farlight.Robot(moved)
    given = farlight.Robot(moved, packages={urdf.parents[1].name + "_": urdf.parents[1]})
    assert given.objects == farlight.Robot(urdf).objects
    share = tmp_path_factory.mktemp("ros") / "share" / (urdf.parents[1].name + "_")
    share.mkdir(parents=True)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(share.parents[1]))
    assert farlight.Robot(moved).objects[4]["model"] == str(share / "meshes/part.STL")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</robot>", "", "not valid XML: no element found: line 18"),
        ('"0 0 0.5"', '"0 0"', "joint 'shoulder': xyz: expected 3 numbers"),
        ('child link="slider"', 'child link="sled"', "joint 'reach': there is no link 'sled'"),
        ('child link="finger"', 'child link="upper"', "link 'upper' has two parents"),
        ('joint="reach"', 'joint="grip"', "joint 'grip' mimics itself"),
    ],
)
def test_a_fault_names_its_place(urdf, old, new, message):
    urdf.write_text(ARM.replace(old, new))
    with pytest.raises(farlight.InvalidInputError, match=f"arm.urdf: .*{message}"):
        farlight.Robot(urdf)
