// Puts the page together.
import { button, choice, readAll, row, when } from "./controls.js";
import { enableFlying } from "./flying.js";
import { enableHandles } from "./handles.js";
import { lightsSection } from "./lights.js";
import { enableDropping } from "./opening.js";
import { environmentSection, objectSection, pictureSection } from "./sections.js";
import { sharingSection } from "./sharing.js";
import { showNotices, showStatus } from "./status.js";
import { Viewer } from "./viewer.js";

/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);
const [stage, panel, bar, before, split] = ["stage", "panel", "bar", "before", "split"].map(part);

export const viewer = new Viewer(stage, [part("picture"), before]);
const { link } = viewer;

/** @param {string} theme Empty for the system's. */
function setTheme(theme) {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
}

function read() {
  part("welcome").hidden = link.session !== undefined || !link.reachable;
  before.hidden = split.hidden = !viewer.compared;
  before.style.clipPath = `inset(0 ${100 - split.value}% 0 0)`;
  document.title = [link.session?.name, "Farlight"].filter(Boolean).join(" · ");
  for (const root of [bar, panel]) readAll(root);
  drawHandles();
}

/** @param {HTMLDetailsElement} section */
function reveal(section) {
  panel.hidden = false;
  section.open = true;
  read();
  section.scrollIntoView({ block: "nearest" });
}

const sessions = () =>
  link.sessions.length
    ? link.sessions.map(({ id, name }) => [id, name || `Session ${id.slice(-6)}`])
    : [["", "No session"]];
const outputs = [
  ["color", "Colour"],
  ["depth", "Depth"],
  ["label", "Label"],
  ["normal", "Normal"],
  ["instance", "Instance"],
  ["false_color", "Luminance"],
];
bar.append(
  choice(
    "Session",
    sessions,
    () => link.session?.id ?? "",
    (id) => link.choose(id),
  ),
  choice(
    "Camera",
    () => [["", "Fly"], ...viewer.cameras.map(({ name }) => [name, name])],
    () => viewer.through,
    (through) => viewer.set({ through }),
  ),
  choice(
    "Output",
    () => outputs,
    () => viewer.output,
    (output) => viewer.set({ output }),
  ),
  button("Fit", () => viewer.frameAll()),
  button(
    "Controls",
    () => {
      panel.hidden = !panel.hidden;
      read();
    },
    () => !panel.hidden,
  ),
);

const [picture, lights, object] = [pictureSection, lightsSection, objectSection].map((make) =>
  make(viewer),
);
const themes = [
  ["", "Theme: system"],
  ["light", "Theme: light"],
  ["dark", "Theme: dark"],
];
panel.append(
  when(
    () => link.session && !link.session.unattended,
    row(
      "",
      button(
        "Edit this program’s session",
        () => viewer.set({ editing: !viewer.editing }),
        () => viewer.editing,
      ),
    ),
  ),
  picture,
  lights,
  environmentSection(viewer),
  object,
  sharingSection(viewer),
  row(
    "",
    choice(
      "Theme",
      () => themes,
      () => localStorage.getItem("theme") ?? "",
      setTheme,
    ),
  ),
);
picture.open = true;
panel.hidden = innerWidth < 1000;

const drawHandles = enableHandles(
  viewer,
  part("handles"),
  () => lights.open && !panel.hidden,
  () => reveal(lights),
);
lights.ontoggle = split.oninput = read;
viewer.addEventListener("change", read);
// The panel may move the picture, so it waits to see whether a second tap follows.
let revealing = 0;
viewer.addEventListener("pick", (event) => {
  clearTimeout(revealing);
  if (!(/** @type {CustomEvent} */ (event).detail))
    revealing = setTimeout(reveal, panel.hidden ? 400 : 0, object);
});
setTheme(localStorage.getItem("theme") ?? "");
enableFlying(viewer, stage);
enableDropping(viewer);
showStatus(viewer, part("status"));
showNotices(viewer, part("notice"));
read();
