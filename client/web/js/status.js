// The line of figures, and messages.

/** @import {Json} from "./api.js" */
/** @import {Viewer} from "./viewer.js" */

/** @param {Viewer} viewer @param {HTMLElement} line */
export function showStatus(viewer, line) {
  /** @type {number[]} */
  let times = [];
  let latency = 0;
  /** @type {Json | undefined} */
  let frame;
  const words = () => {
    const { link } = viewer;
    if (!link.reachable) return ["Reconnecting…"];
    if (!link.live) return [link.session ? "The session has ended" : "No session"];
    times = times.filter((time) => time > performance.now() - 1000);
    return [
      times.length ? `${times.length} fps` : "Still",
      `${Math.round(latency)} ms`,
      frame && `${frame.width}×${frame.height}`,
      frame?.samples &&
        `${Math.floor(frame.samples)} sample${Math.floor(frame.samples) === 1 ? "" : "s"}`,
      `${link.server.gpu ? "GPU" : "CPU"}: ${link.server.renderer}`,
    ];
  };
  viewer.addEventListener("frame", (event) => {
    const rendering = /** @type {CustomEvent} */ (event).detail;
    times.push(performance.now());
    latency = rendering.latency ?? latency;
    frame = rendering.frames[0];
  });
  setInterval(() => {
    const now = words().filter(Boolean).join(" · ");
    if (line.textContent !== now) line.textContent = now;
  }, 250);
}

/** @param {Viewer} viewer @param {HTMLElement} notice */
export function showNotices(viewer, notice) {
  let timer = 0;
  viewer.addEventListener("notice", (event) => {
    const what = /** @type {CustomEvent} */ (event).detail;
    const error = what instanceof Error;
    Object.assign(notice, {
      textContent: error ? what.message : what,
      className: error ? "error" : "",
      hidden: false,
    });
    clearTimeout(timer);
    timer = setTimeout(() => (notice.hidden = true), error ? 12000 : 4000);
  });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    viewer.say(event.reason);
  });
}
