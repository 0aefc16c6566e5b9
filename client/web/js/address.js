// The address bar holds the view, so that a link reproduces it.

/** @import {Viewer} from "./viewer.js" */

/** Returns whether the address had a pose. @param {Viewer} viewer @param {URLSearchParams} query */
export function readAddress(viewer, query) {
  viewer.through = query.get("through") ?? "";
  viewer.output = query.get("output") ?? "color";
  viewer.solo = query.get("solo") ?? "";
  if (query.get("tracked_camera") === "on")
    viewer.driven = query.get("camera") ?? viewer.cameras[0]?.name ?? "";
  if (
    query.get("tracked_camera") === "on" &&
    !viewer.cameras.some(({ name }) => name === viewer.driven)
  )
    viewer.say(new Error(`The scene has no camera ${viewer.driven} for the view to drive.`));
  try {
    viewer.overrides = JSON.parse(query.get("settings") ?? "{}");
  } catch {
    viewer.say(new Error("The settings in the address are not JSON."));
  }
  const numbers = query.get("eye")?.split("_").map(Number) ?? [];
  const size = Math.hypot(...numbers.slice(3, 7));
  if (numbers.length !== 9 || !numbers.every(Number.isFinite) || !size) return false;
  const [w, x, y, z] = numbers.slice(3, 7).map((part) => part / size);
  Object.assign(viewer.eye, {
    position: numbers.slice(0, 3),
    quaternion: { w, x, y, z },
    distance: numbers[7],
    fov: numbers[8],
  });
  return true;
}

/** @param {Viewer} viewer */
export function writeAddress({ link, eye, through, output, solo, driven, overrides }) {
  const { w, x, y, z } = eye.quaternion;
  const fields = {
    session: link.session?.id,
    name: link.session?.name,
    eye: [...eye.position, w, x, y, z, eye.distance, eye.fov]
      .map((number) => +number.toFixed(6))
      .join("_"),
    through,
    output: output === "color" ? "" : output,
    solo,
    tracked_camera: driven && "on",
    camera: driven,
    settings: Object.keys(overrides).length ? JSON.stringify(overrides) : "",
  };
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(fields)) if (value) query.set(key, value);
  if (location.search !== `?${query}`) history.replaceState(null, "", `?${query}`);
}
