// What is done with the files that the user drops or chooses.
import { make } from "./controls.js";
import { droppedFiles } from "./files.js";
import { addLight } from "./lights.js";

/** @import {Files} from "./files.js" */
/** @import {Viewer} from "./viewer.js" */

/** Those of a type that lie least deep. @param {Files} files @param {RegExp} type */
function outermost(files, type) {
  const paths = [...files.keys()]
    .filter((path) => type.test(path) && !/(^|\/)\./.test(path))
    .sort();
  const least = paths.reduce((depth, path) => Math.min(depth, path.split("/").length), Infinity);
  return paths.filter((path) => path.split("/").length === least);
}

/** @param {Viewer} viewer @param {string[]} models @param {Files} files */
async function addModels(viewer, models, files) {
  const { link } = viewer;
  if (!link.live || !viewer.editing) await link.open({ path: models.shift() }, files);
  // The page does not know the names of the scene's objects, so the time sets these apart.
  const objects = models.map((model) => ({ name: `${model} ${Date.now().toString(36)}`, model }));
  if (objects.length) await viewer.edit({ add: { objects } }, undefined, files);
}

/** @param {Viewer} viewer @param {Files} files */
async function open(viewer, files) {
  const models = outermost(files, /\.(gltf|glb|obj|stl|ply|dae)$/i);
  const [map] = [
    ...outermost(files, /\.(hdr|exr)$/i),
    ...outermost(files, /\.(png|jpe?g|webp|tga)$/i),
  ];
  const [profile] = outermost(files, /\.(ies|ldt)$/i);
  for (const path of outermost(files, /\.json$/i)) {
    const scene = /"(objects|cameras|lights)"\s*:\s*\[/.test((await files.get(path)?.text()) ?? "");
    if (scene || files.size === 1) return viewer.link.open({ path }, files);
  }
  if (models.length) return addModels(viewer, models, files);
  if (!map && !profile)
    throw new Error("None of those is a scene, a model, an environment or a light profile.");
  if (!viewer.link.live) {
    const floor = {
      name: "floor",
      plane: { size: [20, 20] },
      material: { base_color: [0.4, 0.4, 0.4] },
    };
    const ball = {
      name: "ball",
      sphere: { radius: 0.5 },
      pose: { position: [0, 0, 0.5] },
      material: { metallic: 1, roughness: 0.1 },
    };
    await viewer.link.open(
      { scene: { objects: [floor, ball], settings: { auto_exposure: true } } },
      new Map(),
    );
  }
  if (!profile) return viewer.edit({ change: { environment: { map } } }, undefined, files);
  const lamp = viewer.lights.find(
    (light) => light.name === viewer.light && (light.point || light.spot),
  );
  if (lamp)
    return viewer.edit(
      { change: { lights: [{ name: lamp.name, profile, intensity: 1 }] } },
      undefined,
      files,
    );
  return addLight(viewer, "point", { profile, intensity: 1 }, files);
}

/** @param {Viewer} viewer @param {Files} files */
async function announce(viewer, files) {
  viewer.say(`Opening ${files.size === 1 ? [...files.keys()][0] : `${files.size} files`}…`);
  await open(viewer, files);
}

/** @param {Viewer} viewer */
export function chooseFiles(viewer) {
  const input = make("input", { type: "file", multiple: true });
  input.onchange = () =>
    announce(viewer, new Map([...(input.files ?? [])].map((file) => [file.name, file])));
  input.click();
}

/** @param {Viewer} viewer */
export function enableDropping(viewer) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      viewer.stage.classList.toggle("dropping", type === "dragover");
    });
  }
  addEventListener(
    "drop",
    async ({ dataTransfer }) => dataTransfer && announce(viewer, await droppedFiles(dataTransfer)),
  );
}
