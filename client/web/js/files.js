// Files that the user has dropped or chosen, and the exchange that gives them to the server.
import { call } from "./api.js";

/** @import {Json} from "./api.js" */
/** @typedef {Map<string, File>} Files By their paths. */

/** @param {FileSystemEntry} entry @param {Files} files */
async function gather(entry, files) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return void files.set(
      entry.fullPath.slice(1),
      await new Promise((done, fail) => file.file(done, fail)),
    );
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (
    let batch;
    (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length;
  )
    for (const inner of batch) await gather(inner, files);
}

/** @param {DataTransfer} transfer */
export async function droppedFiles(transfer) {
  /** @type {Files} */
  const files = new Map();
  // The items are gone after the first wait.
  const items = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  for (const item of items) {
    if (item instanceof File) files.set(item.name, item);
    else if (item) await gather(item, files);
  }
  return files;
}

/** In any letter case; or else the only one of its name, as loose files have no folders. @param {Files} files @param {string} path */
function find(files, path) {
  const plain = decodeURIComponent(
    new URL(path.split("/").map(encodeURIComponent).join("/"), "file:///").pathname.slice(1),
  );
  const alike = [...files].filter(([own]) => own.toLowerCase() === plain.toLowerCase());
  const named = [...files].filter(
    ([, file]) => file.name.toLowerCase() === plain.split("/").at(-1)?.toLowerCase(),
  );
  return files.get(plain) ?? [alike, named].find((list) => list.length === 1)?.[0][1];
}

/**
 * Repeats a request until the server has all that it names.
 * @param {Files} files @param {(offered: Json) => Promise<Json>} request
 */
export async function withFiles(files, request) {
  /** @type {Json} */
  const offered = {};
  for (;;) {
    const response = await request(offered);
    if (!response.needs) return response;
    if (!response.needs.paths) throw new Error("The server lost a file that it was given.");
    for (const path of response.needs.paths) {
      const file = find(files, path);
      offered[path] = file
        ? await call("upload", file)
        : { error: "it was not among the files; drop the whole folder" };
    }
  }
}
