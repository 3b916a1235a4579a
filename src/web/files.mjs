// Files that come and go: dropped, picked, fetched from the page's own site, and downloaded.

import { element } from "./dom.mjs";

/** @typedef {[path: string, file: File][]} Given */

/** Each round fetches the files that those of the last one name. xacro names one include in a round. */
const MAX_ROUNDS = 300;

/** @param {(given: Promise<Given>, wereDropped: boolean) => void} open */
export function listenForFiles(open) {
  const setDragging = (/** @type {boolean} */ isOn) => document.body.classList.toggle("dragging", isOn);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    setDragging(event.dataTransfer?.types.includes("Files") ?? false);
  });
  addEventListener("dragleave", () => setDragging(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    setDragging(false);
    const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === "file");
    if (items.length > 0) open(Promise.all(items.map(filesOfItem)).then((lists) => lists.flat()), true);
  });
  for (const picker of ["files", "folder"].map((id) => element(id, HTMLInputElement))) {
    picker.addEventListener("change", () => {
      const files = [...(picker.files ?? [])];
      // Otherwise picking the same file again would be no change.
      picker.value = "";
      open(Promise.resolve(files.map((file) => [file.webkitRelativePath || file.name, file])), false);
    });
  }
}

/** @param {DataTransferItem} item @returns {Promise<Given>} */
async function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesBelow(entry);
  return file ? [[file.name, file]] : [];
}

/** @param {FileSystemEntry} entry @returns {Promise<Given>} */
async function filesBelow(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath, await new Promise((resolve, reject) => file.file(resolve, reject))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Given} */
  let found = [];
  // A reader gives a large folder in several batches.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    const visible = batch.filter(({ name }) => !name.startsWith("."));
    found = found.concat(...(await Promise.all(visible.map(filesBelow))));
  }
}

/** @param {Given} given */
export async function read(given) {
  const files = new viewer.Files();
  for (const [path, file] of given) files.given(path, new Uint8Array(await file.arrayBuffer()));
  return files;
}

/**
 * Adds the files that `?open=` names, and stores those that they refer to.
 * @param {viewer.Files} files
 */
export async function fetchNamed(files) {
  const names = new URLSearchParams(location.search).getAll("open");
  for (const name of names) {
    const url = new URL(name, location.href);
    if (url.origin !== location.origin || !url.protocol.startsWith("http")) {
      throw new Error(`${name} is not on this page's own site, so it is not opened. Download it, and drop it on the page`);
    }
    const bytes = await fetchOwn(url);
    if (!bytes) throw new Error(`${url.pathname} is no file on this site. Check the name after ?open=, and for a folder use a zip`);
    files.fetched(decodeURIComponent(url.pathname), bytes);
  }
  const tried = new Set();
  for (let round = 0; round < MAX_ROUNDS && names.length > 0; round++) {
    /** The places to try for each name. @type {Map<string, string[]>} */
    const places = new Map();
    for (const path of new Set(files.wanted())) {
      const name = path.slice(path.lastIndexOf("/") + 1);
      if (!tried.has(path)) places.set(name, [...(places.get(name) ?? []), path]);
    }
    const found = await Promise.all([...places.values()].map((paths) => fetchFirst(paths, tried)));
    if (!found.includes(true)) break;
  }
}

/** Stores the first of `paths` that the site has. @param {string[]} paths @param {Set<string>} tried */
async function fetchFirst(paths, tried) {
  for (const path of paths) {
    tried.add(path);
    const bytes = await fetchOwn(new URL(`/${path.split("/").map(encodeURIComponent).join("/")}`, location.href));
    if (bytes) {
      viewer.store_file(path, bytes);
      return true;
    }
  }
  return false;
}

/** @param {URL} url */
async function fetchOwn(url) {
  // This mode also refuses a redirect to another site.
  const response = await fetch(url, { mode: "same-origin", cache: "no-cache" }).catch(() => null);
  // Some hosts answer any name with a page.
  const isFile = response?.ok && !response.headers.get("content-type")?.startsWith("text/html");
  return isFile ? new Uint8Array(await response.arrayBuffer()) : null;
}

/** @param {Uint8Array | undefined} bytes */
export function blobOf(bytes) {
  return new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (bytes)], { type: "application/octet-stream" });
}

/** Hands the studio's next download to the browser. @param {string} path */
export function download(path) {
  const href = URL.createObjectURL(blobOf(viewer.take_download()));
  Object.assign(document.createElement("a"), { href, download: path.split("/").pop() }).click();
  // The browser may first ask where to save it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}
