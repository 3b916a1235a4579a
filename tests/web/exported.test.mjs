// One page to send: it is opened from the disk, with no network and none of the files that it was made of.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { CRANE, LID, assertLike, assertShows, copyLink, download, fixture, magenta, manikin, open } from "./support.mjs";
import { picture, press, says, scratchPath, titled, typeRig, write } from "./support.mjs";

write({ ...CRANE, "arm.fbx": fixture("arm.fbx") });
manikin("export", "demo:robot", "-o", "walk.bvh");

/** @param {import("node:test").TestContext} t @param {string} name */
const openFromDisk = (t, name, link = "") => open(t, pathToFileURL(scratchPath(name)) + link, { offline: true });

/** The files inside a page. @param {string} name */
function sceneOf(name) {
  const [, base64] = readFileSync(scratchPath(name), "utf8").match(/<script id="scene"[^>]*>([^<]*)</) ?? [];
  return unzipSync(Buffer.from(base64, "base64"));
}

for (const words of [
  ["walk.bvh"],
  ["crane/urdf/crane.urdf"],
  ["arm.fbx"],
  ["demo:android", "--motion", "walk.bvh"],
  ["demo:arm", "--set", "elbow.rx=-40"],
]) {
  test(`the page of ${words.join(" ")} plays, and shows what the command draws`, async (t) => {
    manikin("export", ...words, "-o", "take.html");
    const page = await openFromDisk(t, "take.html");
    await titled(page, /frame [1-9]/);
    await assertShows(t, page, ...words);
  });
}

test("a page has a rig as it is written, with its meshes, and names no folder above them", async (t) => {
  const rig = "# My crane.\n[use.crane]\nfile = 'urdf/crane.urdf'\n";
  const copy = Object.entries({ ...CRANE, "crane/rig.toml": rig }).map(([name, text]) => [`secret/${name}`, text]);
  write(Object.fromEntries(copy));
  manikin("export", "secret/crane/rig.toml", "-o", "rig.html");
  manikin("export", scratchPath("secret/crane/urdf/crane.urdf"), "-o", "robot.html");
  rmSync(scratchPath("secret"), { recursive: true });
  assert.equal(strFromU8(sceneOf("rig.html")["rig.toml"]), rig);
  for (const name of ["rig.html", "robot.html"]) {
    const entries = Object.entries(sceneOf(name)).map(([path, bytes]) => path + strFromU8(bytes));
    assert.doesNotMatch(entries.join(), /secret/);
    assert.ok(magenta(await picture(await openFromDisk(t, name))) > 2000);
  }
});

test("a page has the meshes that only --package finds", async (t) => {
  write({ "apart/crane.urdf": CRANE["crane/urdf/crane.urdf"].replace("crane_description", "far"), "apart/rig.toml": "use.crane.file = 'crane.urdf'" });
  manikin("export", "apart/rig.toml", "--package", "far=crane", "-o", "apart.html");
  assert.ok(magenta(await picture(await openFromDisk(t, "apart.html"))) > 2000);
});

test("a page that is exported again shows its new figure after a reload", async (t) => {
  manikin("export", "demo:arm", "-o", "weekly.html");
  const page = await openFromDisk(t, "weekly.html", "#frame=0");
  manikin("export", "demo:cube", "-o", "weekly.html");
  await page.reload();
  await titled(page, /^cube.toml/);
});

test("markup in a name is only a name", async (t) => {
  const name = "</script><img src=x onerror=alert(1)>";
  write({ "<img src=x onerror=alert(2)>.toml": LID.replace("part.lid", `part.'${name}'`) });
  for (const flags of [[], ["--frames", "0-9"]]) {
    manikin("export", "<img src=x onerror=alert(2)>.toml", ...flags, "-o", "markup.html");
    assert.doesNotMatch(readFileSync(scratchPath("markup.html"), "utf8"), /alert\(/);
    const page = await openFromDisk(t, "markup.html");
    await press(page, "Alt+ArrowDown Alt+ArrowDown n");
    assert.equal(new URLSearchParams(new URL(await copyLink(page)).hash).get("select"), name);
    // It also passes through the page's own text.
    await typeRig(page, `[part.'${name}']\nparent = '${name}x'`);
    await says(page, /<\/script><img src=x/);
    assert.equal(await page.locator("img").count(), 0);
  }
});

test("a page that is exported in the browser opens at its frame and call, and can export again", async (t) => {
  const page = await open(t, "#demo=cube&frame=0");
  await typeRig(page, LID);
  await download(page, "Escape y Shift+ArrowRight d . . Control+e", "first.html");
  const first = await openFromDisk(t, "first.html");
  assert.match(await copyLink(first), /frame=10.*call=3/);
  await download(first, "d Control+e", "second.html");
  write({ "lid.toml": LID });
  await assertLike(t, await picture(await openFromDisk(t, "second.html", "#frame=7&panels=off")), "lid.toml", "--frame", "7");
});
