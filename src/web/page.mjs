// Starts the studio, and runs its event loop. It draws only when something has changed.

import { bytesIn, canvas, element, showMessage, viewerSource } from "./dom.mjs";
import { download, fetchNamed, listenForFiles, read } from "./files.mjs";
import { followCaret, listenForInput } from "./input.mjs";
import { Keeper } from "./keeping.mjs";

/**
 * The `FrameResult` of `mod.rs`.
 * @typedef {object} FrameResult
 * @property {string} title
 * @property {string} status
 * @property {string} cursor
 * @property {number[] | null} caret
 * @property {string | null} copied
 * @property {"files" | "folder" | "link" | null} request
 * @property {string[]} downloads
 * @property {number | null} delay
 */

const NO_WEBGL =
  "This page needs WebGL 2, which this browser does not offer.\nTurn on hardware acceleration in its settings, or try another browser.";
const LOST_CONTEXT =
  "The browser has taken the graphics context away.\nThe page goes on when it comes back. If it does not, reload: your edits are kept.";
/** A shorter wait, in milliseconds, is left to the display's next frame. */
const SHORTEST_TIMER = 20;
/** How many milliseconds after an input the work is kept. */
const KEEP_DELAY = 300;

/** @param {unknown} error */
const reason = (error) => (error instanceof Error ? error.message : String(error));

class EventLoop {
  frameRequest = 0;
  drawTimer = 0;
  keepTimer = 0;
  hasCrashed = false;

  /** @param {viewer.Page} page @param {WebGL2RenderingContext} gl @param {Keeper} keeper */
  constructor(page, gl, keeper) {
    this.page = page;
    this.gl = gl;
    this.keeper = keeper;
  }

  run() {
    listenForInput({ send: (event) => this.send(event), drawNow: () => this.draw(), catchUp: () => this.catchUp() });
    listenForFiles((given, wereDropped) => this.open(given, wereDropped));
    new ResizeObserver(() => this.draw()).observe(canvas);
    // Moving to another display may change only the size of a pixel.
    addEventListener("resize", () => this.requestFrame());
    canvas.addEventListener("webglcontextlost", (event) => {
      // This asks the browser to restore it.
      event.preventDefault();
      this.guarded(() => this.page.draw_with(undefined));
      showMessage(LOST_CONTEXT);
    });
    canvas.addEventListener("webglcontextrestored", () => this.useContext());
    addEventListener("pagehide", () => this.keep());
    document.addEventListener("visibilitychange", () => this.keep());
    addEventListener("hashchange", () => {
      this.keeper.forgetView(location.href);
      location.reload();
    });
    this.useContext();
    // In a frame of another page, that would take the keys from its reader.
    if (window === top) canvas.focus();
  }

  useContext() {
    showMessage("");
    this.guarded(() => this.page.draw_with(this.gl));
    this.requestFrame();
  }

  /** Calls the studio, unless it has crashed. @template T @param {() => T} call */
  guarded(call) {
    try {
      return this.hasCrashed ? undefined : call();
    } catch (error) {
      this.hasCrashed = true;
      showMessage(`manikin has stopped, perhaps for lack of memory: ${reason(error)}\nReload the page to go on with your edits.`);
      throw error;
    }
  }

  /** @param {object} event */
  send(event) {
    this.changed();
    return this.guarded(() => this.page.take_event(JSON.stringify(event))) ?? false;
  }

  /** @param {Promise<import("./files.mjs").Given>} given @param {boolean} wereDropped */
  async open(given, wereDropped) {
    const files = await given.then(read).catch((error) => this.tell(`The files cannot be read: ${reason(error)}`, true));
    if (files) this.guarded(() => this.page.open(files, wereDropped));
    this.changed();
  }

  /** @param {string} text @param {boolean} isFailure */
  tell(text, isFailure) {
    this.guarded(() => this.page.tell(text, isFailure));
    this.requestFrame();
  }

  changed() {
    this.requestFrame();
    clearTimeout(this.keepTimer);
    this.keepTimer = window.setTimeout(() => this.keep(), KEEP_DELAY);
  }

  keep() {
    if (this.hasCrashed) return;
    // Text that is typed but not yet drawn is not in the rig.
    this.catchUp();
    this.keeper.keep(this.page).catch((error) => {
      if (this.page.has_unsaved_edits()) this.tell(`Save soon: these edits would not survive a reload. ${reason(error)}`, true);
    });
  }

  requestFrame() {
    this.frameRequest ||= requestAnimationFrame(() => this.draw());
  }

  catchUp() {
    if (this.frameRequest) this.draw();
  }

  /** Returns any text that was copied. */
  draw() {
    cancelAnimationFrame(this.frameRequest);
    clearTimeout(this.drawTimer);
    this.frameRequest = 0;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (width * height === 0 || this.gl.isContextLost()) return null;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const json = this.guarded(() => this.page.draw(width, height, devicePixelRatio));
    return json ? this.follow(JSON.parse(json)) : null;
  }

  /** @param {FrameResult} result */
  follow({ title, status, cursor, caret, copied, request, downloads, delay }) {
    const statusLine = element("status", HTMLElement);
    if (document.title !== title) document.title = title;
    if (statusLine.textContent !== status) statusLine.textContent = status;
    canvas.style.cursor = cursor;
    followCaret(caret);
    downloads.forEach(download);
    if (request === "link") this.copyLink();
    else if (request) element(request, HTMLInputElement).click();

    if (delay !== null && delay < SHORTEST_TIMER) this.requestFrame();
    else if (delay !== null) this.drawTimer = window.setTimeout(() => this.requestFrame(), delay - SHORTEST_TIMER / 2);
    return copied;
  }

  async copyLink() {
    const link = this.guarded(() => this.page.link_to_share());
    this.changed();
    if (link === undefined) return;
    // The tab keeps its own address, under which its edits are found again.
    const { href, protocol } = new URL(`#${link}`, location.href);
    try {
      await navigator.clipboard.writeText(href);
      const limit = protocol === "file:" ? " It works only on this computer: export a page to send." : "";
      this.tell(`The link is copied.${limit}`, false);
    } catch {
      prompt("Copy this link:", href);
    }
  }
}

async function start() {
  const source = viewerSource();
  // The studio has its own depth and multisample buffers.
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) return showMessage(NO_WEBGL);

  await unpacker({ module_or_path: bytesIn("unpacker") });
  await viewer({ module_or_path: unpacker.unpack(bytesIn("viewer")) });
  const [files, keeper] = [new viewer.Files(), new Keeper()];
  files.scene(bytesIn("scene"));
  await fetchNamed(files);
  // Without storage, as in some frames and private windows, the page still works.
  const earlier = await keeper.restore(files).catch(() => null);
  const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);
  new EventLoop(new viewer.Page(source, files, location.hash, earlier, isMac), gl, keeper).run();
}

start().catch((error) => showMessage(`manikin cannot start: ${reason(error)}.`));
