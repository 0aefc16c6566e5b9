// Copying the pose, and saving the picture and the scene.
import { post } from "./api.js";
import { button, choice, make, number, row, section } from "./controls.js";
import { freeName } from "./lights.js";
import { chooseFiles } from "./opening.js";

/** @import {Viewer} from "./viewer.js" */

/** @param {Blob} blob @param {string} download Its name. */
function save(blob, download) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Viewer} viewer @param {string} words */
async function copy(viewer, words) {
  // A page that comes over plain HTTP from another machine has no clipboard.
  if (!navigator.clipboard) return void prompt("Copy this:", words);
  await navigator.clipboard.writeText(words);
  viewer.say(`Copied ${words}`);
}

/** One word for a POSIX shell. @param {string} word */
function quoted(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Viewer} viewer */
function posesAsText(viewer) {
  const pose = viewer.placeOf(viewer.through)?.world ?? viewer.eye.pose;
  const rounded = JSON.parse(
    JSON.stringify(pose, (_, value) => (typeof value === "number" ? +value.toFixed(6) : value)),
  );
  const name = viewer.through || viewer.driven || (viewer.cameras[0]?.name ?? "main");
  const lens = viewer.through ? {} : { fov_y_deg: viewer.eye.fov };
  const step = JSON.stringify({
    change: { cameras: [{ name, parent: "", pose: rounded, ...lens }] },
  });
  const scene = viewer.link.session?.name || "scene.json";
  return {
    JSON: JSON.stringify(rounded),
    Python: `session.render(**${step})`,
    Command: `printf '%s\\n' ${quoted(step)} | farlight render ${quoted(`./${scene}`)} --steps /dev/stdin --camera=${quoted(name)} --out frames`,
  };
}

/** With the page's settings, and the eye as one more camera. @param {Viewer} viewer @param {number[]} size */
async function saveScene(viewer, [width, height]) {
  const scene = await (await post("scene", { session: viewer.link.session?.id })).json();
  scene.settings = viewer.settings;
  const name = freeName("view", [...(scene.objects ?? []), ...viewer.lights, ...viewer.cameras]);
  if (!viewer.through) (scene.cameras ??= []).push({ name, width, height, ...viewer.ownCamera() });
  // Lists of numbers stay on one line.
  const json = JSON.stringify(scene, null, 2).replace(/\[\n[-+\de.,\s]+\]/g, (list) =>
    list.replace(/\s+/g, "").replaceAll(",", ", "),
  );
  save(new Blob([json, "\n"]), "scene.json");
}

/** @param {Viewer} viewer */
export function sharingSection(viewer) {
  /** @type {number[] | undefined} */
  let chosen;
  const size = () => chosen ?? viewer.fitted().map(Math.round);
  const savePicture = async () => {
    viewer.say("Drawing the picture…");
    save(
      await (
        await post("picture", { session: viewer.link.session?.id, look: viewer.look(size()) })
      ).blob(),
      "picture.png",
    );
    viewer.say("The picture is saved.");
  };
  const forms = /** @type {const} */ (["JSON", "Python", "Command"]);
  return section(
    "Share",
    row(
      "Copy pose",
      ...forms.map((form) =>
        button(form === "Command" ? "Shell" : form, () => copy(viewer, posesAsText(viewer)[form])),
      ),
    ),
    row(
      "Drive",
      choice(
        "Camera that the view drives",
        () => [["", "No camera"], ...viewer.cameras.map(({ name }) => [name, name])],
        () => viewer.driven,
        (driven) => viewer.set({ driven }),
      ),
    ),
    row(
      "Size",
      ...["Picture width", "Picture height"].map((title, i) =>
        number(
          title,
          () => size()[i],
          (value) => (chosen = size().with(i, Math.round(value))),
        ),
      ),
    ),
    row(
      "",
      button("Save picture", savePicture),
      button("Save scene", () => saveScene(viewer, size())),
      button("Open…", () => chooseFiles(viewer)),
    ),
  );
}
