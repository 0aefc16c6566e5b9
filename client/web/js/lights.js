// Adding and changing lights.
import {
  button,
  choice,
  color,
  enabled,
  row,
  section,
  slider,
  toggle,
  vector,
  when,
} from "./controls.js";
import { add, aimed, turn, within } from "./geometry.js";

/** @import {Json} from "./api.js" */
/** @import {Files} from "./files.js" */
/** @import {Pose} from "./geometry.js" */
/** @import {Viewer} from "./viewer.js" */

/** @param {string} stem @param {Json[]} things */
export function freeName(stem, things) {
  let name = stem;
  for (let count = 2; things.some((thing) => thing.name === name); ++count)
    name = `${stem} ${count}`;
  return name;
}

/** @param {Viewer} viewer @param {string} name @param {Partial<Pose>} change In the world. */
export function moveLight(viewer, name, change) {
  const place = viewer.placeOf(name);
  if (place)
    viewer.edit(
      { poses: { [name]: within(place.parent, { ...place.world, ...change }) } },
      `pose ${name}`,
    );
}

/**
 * Puts it above and beside what is looked at, and as bright as suits the exposure.
 * @param {Viewer} viewer @param {string} kind @param {Json} [fields] @param {Files} [files]
 */
export async function addLight(viewer, kind, fields, files) {
  const { eye } = viewer;
  const position = add(
    eye.unproject([-0.25, -0.3, 0.7 * eye.distance]),
    [0, 0, 1],
    0.02 * eye.distance,
  );
  const way = add(eye.target, position, -1);
  const reach = Math.hypot(...way);
  const side = +(reach / 3).toPrecision(2);
  const lux = 2 / viewer.exposure;
  const candela = lux * reach ** 2;
  /** @type {Record<string, [Json, number]>} */
  const kinds = {
    directional: [{ angle_deg: 0.53 }, lux],
    point: [{}, candela],
    spot: [{ cone_deg: 30 }, candela],
    rect: [{ size: [side, side] }, candela / side ** 2],
    disk: [{ radius: side / 2 }, candela / side ** 2],
    sphere: [{ radius: side / 4 }, (5 * candela) / side ** 2],
    ambient: [{}, lux / 10],
  };
  const name = freeName(`${kind} light`, viewer.lights);
  const light = {
    name,
    [kind]: kinds[kind][0],
    intensity: +kinds[kind][1].toPrecision(2),
    pose: { position, direction: way },
    ...fields,
  };
  await viewer.edit({ add: { lights: [light] } }, undefined, files);
  viewer.set({ light: name });
}

/** @param {Viewer} viewer */
export function lightsSection(viewer) {
  /** @type {() => Json} */
  const light = () => viewer.lights.find(({ name }) => name === viewer.light) ?? {};
  const pose = () => viewer.placeOf(viewer.light)?.world ?? viewer.eye.pose;
  /** @type {(key: string, value: unknown) => unknown} */
  const change = (key, value) =>
    viewer.edit(
      { change: { lights: [{ name: viewer.light, [key]: value }] } },
      `${key} ${viewer.light}`,
    );
  /** @type {(direction: number[]) => void} */
  const aim = (direction) => moveLight(viewer, viewer.light, { quaternion: aimed(direction) });
  /** @type {(title: string, kind: string, key: string, range: number[]) => HTMLElement} */
  const shape = (title, kind, key, range) =>
    when(
      () => light()[kind],
      slider(
        title,
        range,
        () => light()[kind][key] ?? 0,
        (value) => change(kind, { ...light()[kind], inner_cone_deg: undefined, [key]: value }),
      ),
    );
  /** @type {(title: string, key: string) => HTMLElement} */
  const output = (title, key) =>
    when(
      () => key === (["lumens", "watts"].find((unit) => unit in light()) ?? "intensity"),
      slider(
        title,
        [0.01, 1e5],
        () => light()[key] ?? 1,
        (value) => change(key, value),
      ),
    );
  const kinds = ["directional", "point", "spot", "rect", "disk", "sphere", "ambient"].map(
    (kind) => [kind, kind],
  );
  const editing = () => viewer.editing;
  return section(
    "Lights",
    row(
      "",
      choice(
        "Light",
        () => [["", "Choose…"], ...viewer.lights.map(({ name }) => [name, name])],
        () => light().name ?? "",
        (name) => viewer.set({ light: name, solo: viewer.solo && name }),
      ),
      choice(
        "Add a light",
        () => [["", "Add…"], ...kinds],
        () => "",
        (kind) => addLight(viewer, kind),
      ),
    ),
    when(
      () => light().name,
      row(
        "",
        button(
          "Solo",
          () => viewer.set({ solo: viewer.solo ? "" : viewer.light }),
          () => viewer.solo !== "",
        ),
        button("Aim", () => aim(add(viewer.eye.target, pose().position, -1))),
        button("Bring", () => moveLight(viewer, viewer.light, viewer.eye.pose)),
        button("Remove", () => viewer.edit({ remove: [viewer.light] })),
      ),
      enabled(
        editing,
        output("Intensity", "intensity"),
        output("Lumens", "lumens"),
        output("Watts", "watts"),
        color(
          "Colour",
          () => light().color ?? [1, 1, 1],
          (value) => change("color", value),
        ),
        slider(
          "Kelvin",
          [1500, 15000],
          () => light().temperature_k ?? 6500,
          (value) => change("temperature_k", value),
        ),
        shape("Cone", "spot", "cone_deg", [1, 180]),
        shape("Angle", "directional", "angle_deg", [0, 60]),
        shape("Radius", "disk", "radius", [0.01, 10]),
        shape("Radius", "sphere", "radius", [0.01, 10]),
        when(
          () => light().rect,
          ...["Width", "Height"].map((title, i) =>
            slider(
              title,
              [0.01, 10],
              () => light().rect.size[i],
              (value) => change("rect", { size: light().rect.size.with(i, value) }),
            ),
          ),
        ),
        when(
          () => !light().ambient,
          when(
            () => !light().directional,
            vector(
              "Position",
              () => pose().position,
              (position) => moveLight(viewer, viewer.light, { position }),
            ),
          ),
          vector("Direction", () => turn(pose().quaternion, [0, 0, 1]), aim),
          toggle(
            "Shadows",
            () => light().cast_shadows ?? true,
            (on) => change("cast_shadows", on),
          ),
        ),
      ),
    ),
  );
}
