// Keeps a tab's work in the browser's own storage, so that it survives a reload. Unsaved edits also
// outlive the tab, and come back when the same address is opened again.
//
// The link to return to is in localStorage, which can still be written as the page closes. The
// user's files are in IndexedDB, which has room for them.

import { blobOf } from "./files.mjs";

/**
 * @typedef {object} Visit
 * @property {string} key
 * @property {string} tab
 * @property {string} address
 * @property {string} link
 * @property {boolean} isEdited
 * @property {number} time
 */

const PREFIX = "manikin-visit-";
/** How many visits without edits are kept, for the other tabs that may be open. */
const MAX_UNEDITED = 8;

const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

export class Keeper {
  key = PREFIX + randomName();
  tab = "";
  address = location.href;
  /** The names and the version of the files that are stored. */
  keptFiles = "";

  /**
   * Returns the link of an earlier visit, if there is one to go on with, and adds its files.
   * @param {viewer.Files} files
   */
  async restore(files) {
    this.tab = sessionStorage.getItem(PREFIX) ?? randomName();
    sessionStorage.setItem(PREFIX, this.tab);
    const visits = earlierVisits();
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const here = visits.filter(({ address }) => address === this.address);
    // Following a link afresh shows what it says, and not where this tab was.
    const own = here.find(({ tab, isEdited }) => tab === this.tab && (isEdited || navigation?.type !== "navigate"));
    const visit = own ?? here.find(({ isEdited }) => isEdited);
    const stale = visits.filter((other) => other !== visit && !other.isEdited).slice(MAX_UNEDITED);
    for (const { key } of stale) {
      localStorage.removeItem(key);
      await inDatabase((store) => store.delete(key));
    }
    if (!visit) return null;
    /** @type {[string, Blob][]} */
    const kept = (await inDatabase((store) => store.get(visit.key))) ?? [];
    for (const [path, blob] of kept) files.kept(path, new Uint8Array(await blob.arrayBuffer()));
    // The visit becomes this tab's. If its own is still open, that one moves to a new key.
    this.key = visit.key;
    localStorage.setItem(this.key, JSON.stringify({ ...visit, tab: this.tab }));
    return visit.link;
  }

  /** It fails if the storage is full or forbidden. @param {viewer.Page} page */
  async keep(page) {
    const link = page.link_to_return_to();
    if (link === undefined) return;
    if (readVisit(this.key)?.tab !== this.tab) [this.key, this.keptFiles] = [PREFIX + randomName(), ""];
    const { key, tab, address } = this;
    /** @type {Visit} */
    const visit = { key, tab, address, link, isEdited: page.has_unsaved_edits(), time: Date.now() };
    localStorage.setItem(key, JSON.stringify(visit));

    const paths = page.files_to_keep();
    const version = JSON.stringify([page.file_changes(), paths]);
    if (version !== this.keptFiles) {
      const files = paths.map((path) => [path, blobOf(viewer.read_file(path))]);
      await inDatabase((store) => store.put(files, key));
      this.keptFiles = version;
    }
  }

  /** Makes `address` open as it says, unless this tab has edits there. @param {string} address */
  forgetView(address) {
    for (const visit of this.tab ? earlierVisits() : []) {
      const isOwnView = visit.address === address && visit.tab === this.tab && !visit.isEdited;
      // The visit stays, so that its files are removed in their turn.
      if (isOwnView) localStorage.setItem(visit.key, JSON.stringify({ ...visit, address: "" }));
    }
  }
}

/** The latest first. */
function earlierVisits() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.flatMap((key) => readVisit(key) ?? []).sort((a, b) => b.time - a.time);
}

/** @param {string} key @returns {Visit | null} */
function readVisit(key) {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

/** Makes one request of the store of files. @template T @param {(store: IDBObjectStore) => IDBRequest<T>} ask @returns {Promise<T>} */
function inDatabase(ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("manikin");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = ask(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
