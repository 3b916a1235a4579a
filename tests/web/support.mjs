// A browser, a server for the site, and the command. Every test fails if the console has an error, a
// dialog opens, or a request leaves the page's origin.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {Record<string, string | Uint8Array>} Files */

const { MANIKIN = "", CHROMIUM, REPOSITORY = "" } = process.env;
export const SIZE = { width: 1280, height: 720 };
/** Between the panels of a page of that size. */
export const VIEW = { x: 600, y: 110, width: 360, height: 420 };

/** The server has these files beside the page, at `/site/`. The command runs among them. */
const scratch = mkdtempSync(join(tmpdir(), "manikin-"));
const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
  const isPage = path === "/site/";
  const file = isPage ? join(REPOSITORY, "target/web/index.html") : join(scratch, path.replace(/^\/site\//, ""));
  const bytes = path.startsWith("/site/") ? await readFile(file).catch(() => null) : null;
  response.writeHead(bytes ? 200 : 404, isPage || path.endsWith(".html") ? { "content-type": "text/html" } : {}).end(bytes);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
export const SITE = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/site/`;

const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
after(async () => {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
});

/** @param {string} name */
export const scratchPath = (name) => join(scratch, name);
/** One of the readers' fixtures. @param {string} name */
export const fixture = (name) => readFileSync(join(REPOSITORY, "tests/readers/files", name));

/** @param {Files} files */
export function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(scratchPath(name)), { recursive: true });
    writeFileSync(scratchPath(name), content);
  }
}

/** Runs the command, and returns what it prints. @param {string[]} words */
export const manikin = (...words) => execFileSync(MANIKIN, words, { cwd: scratch, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });

/**
 * A page in a browser that has seen no other.
 * @param {TestContext} test
 * @param {{expected?: RegExp} & import("playwright-core").BrowserContextOptions} options `expected` matches errors to allow.
 */
export async function newPage(test, { expected, ...options } = {}) {
  const context = await browser.newContext({ viewport: SIZE, permissions: ["clipboard-read", "clipboard-write"], ...options });
  context.setDefaultTimeout(60_000);
  /** @type {string[]} */
  const faults = [];
  context.on("console", (message) => {
    // WebGL reports a wrong call as a warning.
    if (message.type() === "error" || /GL_INVALID|WebGL: INVALID/.test(message.text())) faults.push(message.text());
  });
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  context.on("request", (request) => {
    const url = new URL(request.url());
    const isOwn = url.origin === new URL(SITE).origin || (url.protocol === "file:" && request.isNavigationRequest());
    if (!isOwn || request.method() !== "GET") faults.push(`a request: ${request.method()} ${url}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults.filter((fault) => !expected?.test(fault)), []);
  });
  return context.newPage();
}

/** Opens `address`, and waits for its first frame. @type {(test: TestContext, address: string, options?: Parameters<typeof newPage>[1]) => Promise<Page>} */
export async function open(test, address, options) {
  const page = await newPage(test, options);
  await page.goto(new URL(address, SITE).href);
  await titled(page, /frame/);
  return page;
}

/** Waits until `look` gives something that matches. @param {() => Promise<string | null>} look @param {RegExp} pattern */
export async function eventually(look, pattern) {
  for (let tries = 0; tries < 600 && !pattern.test((await look()) ?? ""); tries++) await sleep(100);
  assert.match((await look()) ?? "", pattern);
}

/** @param {Page} page @param {RegExp} pattern */
export const titled = (page, pattern) => eventually(() => page.title(), pattern);
/** Waits for an error or a notice. @param {Page} page @param {RegExp} pattern */
export const says = (page, pattern) => eventually(() => page.textContent("#status"), pattern);

/** @param {Page} page @param {string} keys With spaces between. */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** @param {Page} page @param {typeof VIEW} [clip] */
export async function picture(page, clip) {
  // The panels take a few frames to settle.
  for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
  return PNG.sync.read(await page.screenshot({ clip }));
}

/** What `manikin render` draws. @param {string[]} words */
export function rendered(...words) {
  manikin("render", ...words, "--size", `${SIZE.width}x${SIZE.height}`, "-o", "rendered.png");
  return PNG.sync.read(readFileSync(scratchPath("rendered.png")));
}

/** The fraction of the pixels in which a channel differs by more than `tolerance` of 255. @param {PNG} a @param {PNG} b */
export function difference(a, b, tolerance = 0) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > tolerance)) count++;
  }
  return count / (a.width * a.height);
}

/** How many pixels are a strong magenta, which only the tests' own figures have. @param {PNG} png */
export function magenta({ data }) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (Math.min(data[at], data[at + 2]) > data[at + 1] + 80) count++;
  return count;
}

/**
 * Checks that the page, without its panels and at its first frame, shows what the command draws for `words`.
 * @param {TestContext} test @param {Page} page @param {string[]} words
 */
export async function assertShows(test, page, ...words) {
  await press(page, "Home Escape Tab");
  await assertLike(test, await picture(page), ...words);
}

/** @param {TestContext} test @param {PNG} shown @param {string[]} words */
export async function assertLike(test, shown, ...words) {
  const wanted = rendered(...words);
  const [visible, any] = [difference(shown, wanted, 8), difference(shown, wanted)];
  test.diagnostic(`${words.join(" ")}: ${(100 * visible).toFixed(3)}% of pixels differ by more than 8, ${(100 * any).toFixed(2)}% at all`);
  // A missing figure would cover less than the 2% that is promised, so the bound is tighter.
  assert.ok(visible < 0.005, `${words}: ${visible}`);
}

/** Drops files or folders of the scratch folder, as a file manager does. @param {Page} page @param {string[]} names */
export async function drop(page, ...names) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: names.map(scratchPath), dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 640, y: 300, data });
  }
}

/** Presses `keys`, types a `name`, and saves the download under it. @param {Page} page @param {string} keys @param {string} name */
export async function download(page, keys, name) {
  await press(page, keys);
  await picture(page);
  await page.keyboard.type(name);
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, "Enter")]);
  assert.equal(file.suggestedFilename(), name);
  await file.saveAs(scratchPath(name));
  return readFileSync(scratchPath(name));
}

/** Replaces all the text of the pane, which must be closed. @param {Page} page @param {string} text */
export async function typeRig(page, text) {
  await press(page, "y Control+a");
  await page.keyboard.insertText(text);
  await picture(page);
}

/** Presses the key for a link, and returns it. @param {Page} page */
export async function copyLink(page) {
  await press(page, "Shift+L");
  await says(page, /The link is copied/);
  return page.evaluate(() => navigator.clipboard.readText());
}

/** A magenta box on a hinge. */
export const LID = `[joint.hinge]
rz = [0, 90]

[part.lid]
parent = "hinge"
at = [1, 0, 0]
shape = "box"
color = [1, 0, 1]

[clip.lift]
keys.hinge.rz = [[0, 0], [1, 90]]
`;

const corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
const facets = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(
  (face) => `facet normal 0 0 0\nouter loop\n${face.map((corner) => `vertex ${corners[corner].join(" ")}\n`).join("")}endloop\nendfacet\n`,
);

/** A package whose robot has a magenta mesh. */
export const CRANE = {
  "crane/package.xml": "<package><name>crane_description</name></package>",
  "crane/meshes/jib part.stl": `solid jib\n${facets.join("")}endsolid jib\n`,
  "crane/urdf/crane.urdf": `<robot name="crane">
    <link name="base"><visual><geometry><box size="0.4 0.4 0.4"/></geometry></visual></link>
    <link name="jib"><visual>
      <geometry><mesh filename="package://crane_description/meshes/jib part.stl"/></geometry>
      <material name="paint"><color rgba="1 0 1 1"/></material>
    </visual></link>
    <joint name="slew" type="revolute">
      <parent link="base"/><child link="jib"/><origin xyz="0 0 0.2"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/>
    </joint>
  </robot>`,
};
