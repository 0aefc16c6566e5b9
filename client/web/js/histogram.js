import { coalesced } from "./api.js";
import { make } from "./controls.js";

/** @import {Viewer} from "./viewer.js" */

const BINS = 64;

/** Of the picture's brightness as it is shown. @param {Viewer} viewer */
export function histogram(viewer) {
  const chart = make("canvas", {
    className: "histogram",
    width: 4 * BINS,
    height: 48,
    role: "img",
    ariaLabel: "Histogram",
  });
  const small = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(128, 96).getContext("2d", { willReadFrequently: true })
  );
  const pen = /** @type {CanvasRenderingContext2D} */ (chart.getContext("2d"));
  const draw = async () => {
    if (!chart.checkVisibility()) return;
    small.drawImage(viewer.canvases[0], 0, 0, 128, 96);
    const { data } = small.getImageData(0, 0, 128, 96);
    const counts = new Array(BINS).fill(0);
    for (let i = 0; i < data.length; i += 4)
      ++counts[
        Math.floor(((0.2126 * data[i] + 0.7152 * data[i + 1] + 0.0722 * data[i + 2]) * BINS) / 256)
      ];
    const most = Math.max(...counts);
    pen.reset();
    pen.fillStyle = getComputedStyle(chart).color;
    counts.forEach((count, bin) => pen.fillRect(4 * bin, 48, 3, -46 * Math.sqrt(count / most)));
  };
  chart.read = coalesced(draw, 250);
  viewer.addEventListener("frame", chart.read);
  return chart;
}
