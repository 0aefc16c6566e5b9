// The lights, drawn over the picture, where they can be dragged.
import { add, aimed, turn, unit } from "./geometry.js";
import { moveLight } from "./lights.js";

/** @import {Json} from "./api.js" */
/** @import {Vector} from "./geometry.js" */
/** @import {Viewer} from "./viewer.js" */
/** @typedef {{name: string, end: number, depth: number, points: Vector[], sun: boolean}} Drag */

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** Where it is, and any point that it aims at. A sun hangs by what is looked at. @param {Viewer} viewer @param {Json} light */
function pointsOf(viewer, light) {
  const world = viewer.placeOf(light.name)?.world;
  if (!world || light.ambient) return [];
  const way = turn(world.quaternion, [0, 0, 1]);
  const { target, distance, span } = viewer.eye;
  if (light.directional) return [add(target, way, -0.35 * distance * span), target];
  const aims = !light.sphere && (!light.point || light.profile);
  return aims
    ? [world.position, add(world.position, way, 0.25 * distance * span)]
    : [world.position];
}

/** @param {Viewer} viewer @param {Element} layer @param {() => boolean} shown @param {() => void} chosen */
export function enableHandles(viewer, layer, shown, chosen) {
  const { stage, eye } = viewer;
  /** @type {Drag | undefined} */
  let drag;

  /** @param {Json} light */
  const handleOf = (light) => {
    const points = drag && drag.name === light.name ? drag.points : pointsOf(viewer, light);
    const places = points.map((point) => eye.project(point));
    const group = shape("g", { class: light.name === viewer.light ? "chosen" : "" });
    if (!places.length || places.some((place) => !(place[2] > 0))) return group;
    const pixels = places.map(([x, y]) => [
      stage.clientWidth / 2 + x * stage.clientHeight,
      (0.5 + y) * stage.clientHeight,
    ]);
    const [[x, y], aim] = pixels;
    if (aim) group.append(shape("line", { x1: x, y1: y, x2: aim[0], y2: aim[1] }));
    pixels.slice(0, light.directional ? 1 : 2).forEach(([cx, cy], end) => {
      const knob = group.appendChild(shape("circle", { cx, cy, r: end ? 7 : 11 }));
      knob.addEventListener("pointerdown", (event) => {
        event.stopPropagation();
        if (viewer.editing)
          drag = {
            name: light.name,
            end,
            depth: places[end][2],
            points,
            sun: "directional" in light,
          };
        viewer.set({ light: light.name });
        chosen();
      });
    });
    group.appendChild(shape("text", { x: x + 16, y: y + 4 })).textContent = light.name;
    return group;
  };

  const draw = () => {
    const lights = shown() && !viewer.through ? viewer.lights : [];
    if (lights.length || layer.firstChild)
      layer.replaceChildren(...lights.slice(0, 200).map(handleOf));
  };

  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag) return;
    const { name, end, depth, points, sun } = drag;
    const point = eye.unproject([
      (clientX - stage.clientWidth / 2) / stage.clientHeight,
      clientY / stage.clientHeight - 0.5,
      depth,
    ]);
    if (end || sun) {
      points[end] = point;
      moveLight(viewer, name, { quaternion: aimed(unit(add(points[1], points[0], -1))) });
    } else {
      drag.points = points.map((each) => add(each, add(point, points[0], -1)));
      moveLight(viewer, name, { position: point });
    }
    draw();
  });
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => (drag = undefined));
  for (const type of ["change", "move"]) viewer.addEventListener(type, draw);
  return draw;
}
