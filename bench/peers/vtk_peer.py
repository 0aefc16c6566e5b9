"""VTK as Drake's engine sets it up: PBR, shadow maps, image-based light, filmic curve, FXAA."""

from typing import Any

import numpy as np
import numpy.typing as npt
import vtk
from vtk.util import numpy_support

from peers.stage import SHADOW_MAP_SIDE, STAND_UP, Matrix, Stage, cone_of, finish_of, shape_of
from workload import Json


def made(kind: Any, **properties: Any) -> Any:
    """A VTK object, with SetName(value) called for each Name=value."""
    instance = kind()
    for name, value in properties.items():
        getattr(instance, "Set" + name)(value)
    return instance


def in_turn(*passes: Any) -> Any:
    collection = vtk.vtkRenderPassCollection()
    for each in passes:
        collection.AddItem(each)
    return made(vtk.vtkSequencePass, Passes=collection)


def pipeline(with_shadows: bool = True, exposure: float = 1) -> Any:
    opaque = in_turn(vtk.vtkLightsPass(), vtk.vtkOpaquePass(), vtk.vtkTranslucentPass())
    shadows = made(vtk.vtkShadowMapPass, OpaqueSequence=opaque)
    baker = shadows.GetShadowMapBakerPass()
    baker.SetResolution(SHADOW_MAP_SIDE)
    baker.SetExponentialConstant(80)
    curve = made(
        vtk.vtkToneMappingPass,
        ToneMappingType=vtk.vtkToneMappingPass.GenericFilmic,
        DelegatePass=made(
            vtk.vtkCameraPass, DelegatePass=in_turn(baker, shadows) if with_shadows else opaque
        ),
    )
    curve.SetGenericFilmicUncharted2Presets()
    curve.SetExposure(exposure * curve.GetExposure())
    return made(vtk.vtkOpenGLFXAAPass, DelegatePass=curve)


def shape_actor(item: Json) -> Any:
    mesh = shape_of(item)
    cells = vtk.vtkCellArray()
    cells.SetData(3, numpy_support.numpy_to_vtkIdTypeArray(mesh.faces.ravel(), deep=True))
    points = made(vtk.vtkPoints, Data=numpy_support.numpy_to_vtk(mesh.vertices, deep=True))
    surface = made(vtk.vtkPolyData, Points=points, Polys=cells)
    surface.GetPointData().SetNormals(numpy_support.numpy_to_vtk(mesh.vertex_normals, deep=True))
    color, metallic, roughness = finish_of(item)
    finish = made(
        vtk.vtkProperty,
        Interpolation=vtk.VTK_PBR,
        Color=color[:3],
        Opacity=color[3],
        Metallic=metallic,
        Roughness=roughness,
    )
    return made(
        vtk.vtkActor, Mapper=made(vtk.vtkPolyDataMapper, InputData=surface), Property=finish
    )


class Adapter:
    def __init__(self, stage: Stage) -> None:
        vtk.vtkObject.GlobalWarningDisplayOff()
        self._size = stage.size
        self._renderer = made(vtk.vtkRenderer, Background=(0.8, 0.9, 1), Pass=pipeline())
        self._window = made(
            vtk.vtkRenderWindow, OffScreenRendering=True, MultiSamples=0, Size=stage.size
        )
        self._window.AddRenderer(self._renderer)
        self._pixels = vtk.vtkUnsignedCharArray()
        self._files: dict[str, Any] = {}
        self._actors = {item["name"]: self._add(item) for item in stage.objects}
        for light in stage.lights:
            self._add_light(light, stage.world(light["name"]))
        if stage.environment:
            self._add_environment(stage.environment)
        self._camera = self._renderer.GetActiveCamera()
        self._camera.SetViewAngle(stage.camera["fov_y_deg"])
        self._camera.SetClippingRange(stage.camera["near"], stage.camera["far"])

    def _add(self, item: Json) -> list[tuple[Any, Matrix]]:
        actors = (
            self._instantiate(item["model"])
            if "model" in item
            else [(shape_actor(item), np.eye(4))]
        )
        for actor, _ in actors:
            self._renderer.AddActor(actor)
        return actors

    def _instantiate(self, path: str) -> list[tuple[Any, Matrix]]:
        """A file is read once, and its uses share its meshes and textures."""
        if path not in self._files:
            self._files[path] = made(vtk.vtkGLTFImporter, FileName=path)
            self._files[path].Update()
        actors = []
        for original in self._files[path].GetRenderer().GetActors():
            mapper = vtk.vtkPolyDataMapper()
            mapper.ShallowCopy(original.GetMapper())
            actor = made(
                vtk.vtkActor,
                Mapper=mapper,
                Property=original.GetProperty(),
                ForceOpaque=original.GetForceOpaque(),
            )
            if keys := original.GetPropertyKeys():  # They hold the textures' transforms.
                actor.SetPropertyKeys(vtk.vtkInformation())
                actor.GetPropertyKeys().Copy(keys)
            actors.append((actor, STAND_UP @ np.reshape(original.GetMatrix().GetData(), (4, 4))))
        return actors

    def _add_light(self, light: Json, world: Matrix) -> None:
        cone = cone_of(light)
        self._renderer.AddLight(
            made(
                vtk.vtkLight,
                Position=world[:3, 3],
                FocalPoint=world[:3, 2:].sum(axis=1),
                Intensity=light.get("intensity", 1),
                Positional=cone is not None,
                ConeAngle=cone or 30,
                AttenuationValues=light.get("attenuation", (0, 0, 1)),
            )
        )

    def _add_environment(self, path: str) -> None:
        reader = vtk.vtkImageReader2Factory.CreateImageReader2(path)
        reader.SetFileName(path)
        image = made(
            vtk.vtkTexture,
            InputConnection=reader.GetOutputPort(),
            Mipmap=True,
            Interpolate=True,
            ColorMode=vtk.VTK_COLOR_MODE_DIRECT_SCALARS,
        )
        self._renderer.SetUseImageBasedLighting(True)
        self._renderer.SetEnvironmentTexture(image, False)
        self._renderer.SetEnvironmentUp(0, 0, 1)
        self._renderer.AddActor(
            made(
                vtk.vtkSkybox,
                Texture=image,
                Projection=vtk.vtkSkybox.Sphere,
                FloorPlane=(0, 0, 1, 0),
                FloorRight=(0, -1, 0),
                GammaCorrect=True,
            )
        )

    def use(self, passes: Any) -> None:
        self._renderer.SetPass(passes)

    def place(self, name: str, world_from_object: Matrix) -> None:
        for actor, object_from_actor in self._actors[name]:
            actor.SetUserMatrix(
                made(vtk.vtkMatrix4x4, Data=(world_from_object @ object_from_actor).ravel())
            )

    def draw(self, world_from_camera: Matrix) -> npt.NDArray[np.uint8]:
        _, down, forward, eye = world_from_camera[:3].T
        self._camera.SetPosition(eye)
        self._camera.SetFocalPoint(eye + forward)
        self._camera.SetViewUp(-down)
        self._window.Render()
        width, height = self._size
        self._window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, self._pixels)
        return np.asarray(numpy_support.vtk_to_numpy(self._pixels)).reshape(height, width, 4)[
            ::-1, :, :3
        ]
