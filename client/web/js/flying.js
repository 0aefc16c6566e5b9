// Mouse, touch and keys.

/** @import {Viewer} from "./viewer.js" */

/** @type {Record<string, number[]>} Right, down, forward, yaw and pitch. */
const KEYS = {
  KeyD: [1, 0, 0, 0, 0],
  KeyA: [-1, 0, 0, 0, 0],
  KeyQ: [0, 1, 0, 0, 0],
  KeyE: [0, -1, 0, 0, 0],
  KeyW: [0, 0, 1, 0, 0],
  KeyS: [0, 0, -1, 0, 0],
  ArrowRight: [0, 0, 0, 1, 0],
  ArrowLeft: [0, 0, 0, -1, 0],
  ArrowDown: [0, 0, 0, 0, 1],
  ArrowUp: [0, 0, 0, 0, -1],
};

/** @param {Viewer} viewer @param {HTMLElement} stage */
function followPointers(viewer, stage) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let travel = 0;
  let lastTap = -Infinity;
  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    travel = pointers.size > 1 || event.button > 0 ? Infinity : 0;
  });
  stage.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const now = [event.clientX, event.clientY];
    const [right, down] = now.map((x, i) => (x - before[i]) / stage.clientHeight);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, now);
    if ((travel += Math.hypot(right, down)) < 0.005) return;
    viewer.fly((eye) => {
      if (!other && event.buttons === 1 && !event.shiftKey) return eye.orbit(-4 * right, -4 * down);
      eye.move([right, down, 0].map((x) => (-x * eye.span) / pointers.size));
      /** @type {(point: number[]) => number} */
      const gap = (point) => (other ? Math.hypot(point[0] - other[0], point[1] - other[1]) + 1 : 1);
      eye.zoom(gap(before) / gap(now));
    });
  });
  stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || travel >= 0.005) return;
    // Touch screens send no dblclick.
    viewer.pick(event.clientX, event.clientY, event.timeStamp - lastTap < 400);
    lastTap = event.timeStamp;
  });
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      viewer.fly((eye) => eye.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : 0.0015))));
    },
    { passive: false },
  );
}

/** @param {Viewer} viewer @param {HTMLElement} stage */
function followKeys(viewer, stage) {
  /** @type {Set<string>} */
  const held = new Set();
  let speed = 1;
  /** @type {number | undefined} */
  let last;
  /** @param {number} seconds */
  const advance = (seconds) => {
    const step = [0, 1, 2, 3, 4].map(
      (i) => [...held].reduce((sum, key) => sum + KEYS[key][i], 0) * speed * seconds,
    );
    viewer.fly((eye) => {
      eye.move(step.slice(0, 3));
      eye.orbit(1.5 * step[3], 1.5 * step[4]);
    });
  };
  const tick = () => {
    const now = performance.now();
    if (held.size) advance(Math.min(now - (last ?? now), 100) / 1000);
    last = held.size ? now : undefined;
    if (held.size) requestAnimationFrame(tick);
  };
  addEventListener("keydown", (event) => {
    speed = event.shiftKey ? 3 : 1;
    const typing =
      event.target !== stage &&
      event.target !== document.body &&
      !(event.target instanceof HTMLButtonElement);
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "f") viewer.frameAll();
    if (event.key === "+" || event.key === "=" || event.key === "-")
      viewer.fly((eye) => eye.zoom(event.key === "-" ? 1.2 : 1 / 1.2));
    if (event.key === "Enter" && event.target === stage)
      viewer.pick(stage.clientWidth / 2, stage.clientHeight / 2, event.shiftKey);
    if (!(event.code in KEYS) || held.has(event.code)) return;
    held.add(event.code);
    advance(0.016);
    if (last === undefined) tick();
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
}

/** @param {Viewer} viewer @param {HTMLElement} stage */
export function enableFlying(viewer, stage) {
  followPointers(viewer, stage);
  followKeys(viewer, stage);
}
