// Files that are dropped, picked, named in the address, and downloaded. The command is the reference.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { PNG } from "pngjs";
import { CRANE, LID, SITE, assertLike, assertShows, download, drop, eventually, fixture, magenta, manikin } from "./support.mjs";
import { newPage, open, picture, press, says, scratchPath, titled, typeRig, write } from "./support.mjs";

const FIXTURES = `take.bvh skeleton.asf motion.amc robot.urdf moves.csv moves.npy lz4.mcap zstd.mcap robot.xacro sizes.yaml
  model.xml part.stl part.obj part.mtl part.dae part.gltf part.msh arm.fbx arm-draco.glb arm-meshopt.glb amass_take.npz body.npz`;
write(Object.fromEntries(FIXTURES.split(/\s+/).map((name) => [name, fixture(name)])));
write({ ...CRANE, "crane.zip": zipSync(Object.fromEntries(Object.entries(CRANE).map(([name, text]) => [name, strToU8(text)]))) });
manikin("export", "arm.fbx", "-o", "skinned.glb");
manikin("export", "demo:robot", "-o", "walk.bvh");

for (const [dropped, title, file] of [
  ["walk.bvh", /^walk.bvh/, "walk.bvh"],
  ["skinned.glb", /^skinned.glb/, "skinned.glb"],
  ["crane.zip", /^crane.urdf/, "crane/urdf/crane.urdf"],
  ["crane", /^crane.urdf/, "crane/urdf/crane.urdf"],
]) {
  test(`a dropped ${dropped} shows, also after a reload`, async (t) => {
    const page = await open(t, "#frame=0");
    await drop(page, String(dropped));
    await titled(page, new RegExp(title));
    await assertShows(t, page, String(file));
    await page.reload();
    await titled(page, new RegExp(title));
    await assertLike(t, await picture(page), String(file));
  });
}

test("every other format that is picked shows as the command draws it", async (t) => {
  const page = await open(t, "#panels=off");
  // Without a listener from the start, the first picker may open before it is awaited.
  page.on("filechooser", () => {});
  await picture(page);
  // The files that are opened, and after a plus those that they need.
  for (const names of [
    "skeleton.asf motion.amc", "robot.urdf moves.csv", "robot.urdf moves.npy", "robot.urdf lz4.mcap", "robot.urdf zstd.mcap",
    "robot.xacro + sizes.yaml", "part.stl", "part.obj + part.mtl", "part.dae", "part.gltf", "part.msh", "model.xml",
    "arm-draco.glb", "arm-meshopt.glb", "amass_take.npz", "body.npz amass_take.npz",
  ]) {
    const opened = names.split(" + ")[0].split(" ");
    const [picker] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Control+o")]);
    await picker.setFiles(names.split(/[ +]+/).map(scratchPath));
    await titled(page, new RegExp(`^${opened.join(", ")} - `));
    await press(page, "Home");
    await assertLike(t, await picture(page), ...opened);
  }
});

test("large meshes are simplified as the frames go by, here in the dark theme", async (t) => {
  manikin("export", "demo:dog", "-o", "dog.glb");
  const page = await open(t, "#panels=off&show=dark");
  await drop(page, "dog.glb");
  await titled(page, /^dog.glb/);
  await press(page, `Home ${"ArrowRight ".repeat(12)}Home`);
  await assertLike(t, await picture(page), "dog.glb", "--dark", "--quality", "fast");
});

test("a robot finds its mesh among loose files, also if it comes later", async (t) => {
  const page = await open(t, "#frame=0");
  await drop(page, "crane/urdf/crane.urdf");
  await titled(page, /^crane.urdf/);
  assert.equal(magenta(await picture(page)), 0);
  await drop(page, "crane/meshes/jib part.stl");
  await says(page, /now has these files/);
  assert.ok(magenta(await picture(page)) > 2000);
});

test("FBX and a broken zip are refused with their cures, and the figure stays", async (t) => {
  const page = await open(t, "#frame=0");
  await drop(page, "arm.fbx");
  await says(page, /arm.fbx: FBX cannot be read in a browser; convert it .*manikin export/);
  write({ "broken.zip": "PK, and no more" });
  await drop(page, "broken.zip");
  await says(page, /broken.zip: it cannot be unpacked/);
  await titled(page, /^demo:robot/);
});

test("?open= fetches a robot with its meshes, also in a frame", async (t) => {
  // A static site tells only by an error that a package is not in some place.
  const page = await open(t, "?open=crane/urdf/crane.urdf#frame=0&panels=off", { expected: /status of 404/ });
  await assertLike(t, await picture(page), "crane/urdf/crane.urdf");
  write({ "project.html": '<link rel="icon" href="data:,"><iframe src="./?open=crane.zip#frame=0" width="800" height="600"></iframe>' });
  await page.goto(`${SITE}project.html`);
  await eventually(() => page.frames()[1].title(), /^crane.urdf/);
  assert.ok(magenta(await picture(page)) > 2000);
});

test("?open= takes nothing from another site", async (t) => {
  const page = await newPage(t);
  // The same server by another name is another origin.
  const other = `${SITE.replace("127.0.0.1", "localhost")}walk.bvh`;
  for (const name of [other, other.replace("http:", ""), other.replace("http://", "\\\\"), "data:,HIERARCHY"]) {
    await page.goto(`${SITE}?open=${encodeURIComponent(name)}`);
    await eventually(() => page.innerText("#message"), /is not on this page's own site/);
  }
});

test("a saved rig and an exported glb reopen", async (t) => {
  const page = await open(t, "#demo=cube&frame=0");
  await typeRig(page, LID);
  assert.equal(String(await download(page, "Control+s", "lid.toml")), LID);
  await download(page, "Escape Control+e", "lid.glb");
  for (const name of ["lid.toml", "lid.glb"]) {
    const other = await open(t, "#frame=0");
    await drop(other, name);
    await titled(other, new RegExp(`^${name}`));
    await assertShows(t, other, name);
    assert.ok(magenta(await picture(other)) > 5000);
  }
});

test("keys on a dropped robot are saved in a rig that reopens beside its folder", async (t) => {
  const page = await open(t, "#frame=0");
  await drop(page, "crane");
  await titled(page, /^crane.urdf/);
  await press(page, "Home Alt+ArrowDown Alt+ArrowDown Shift+ArrowUp k");
  await press(page, "Control+s");
  await picture(page);
  const [rig] = await Promise.all([page.waitForEvent("download"), press(page, "Enter")]);
  await rig.saveAs(scratchPath(rig.suggestedFilename()));
  assert.match(manikin("info", "crane.toml"), /slew/);

  const other = await open(t, "#frame=0");
  await drop(other, "crane", "crane.toml");
  await titled(other, /^crane.toml/);
  await assertShows(t, other, "crane.toml");
});

test("a PNG and a GIF are downloads, and an MP4 is refused", async (t) => {
  const page = await open(t, "#demo=arm&frame=9&panels=off");
  await assertLike(t, PNG.sync.read(await download(page, "Alt+r", "still.png")), "demo:arm", "--frame", "9");
  await page.setViewportSize({ width: 320, height: 240 });
  await typeRig(page, LID.replace("[1, 90]", "[0.2, 90]"));
  const gif = await download(page, "Escape Tab Alt+r", "lid.gif");
  // The signature and the size; and each picture has one graphic control block.
  assert.deepEqual([String(gif.subarray(0, 6)), gif.readUInt16LE(6), gif.readUInt16LE(8)], ["GIF89a", 320, 240]);
  assert.equal(gif.toString("latin1").split("\x00\x21\xf9\x04").length - 1, 7);
  await press(page, "Alt+r");
  await picture(page);
  await page.keyboard.type("lid.mp4\n");
  await says(page, /ffmpeg, which a browser does not have/);
});

for (const words of [["demo:robot"], ["demo:planets"], ["demo:lamp"], ["demo:android", "--axes", "--names", "--limits"]]) {
  test(`${words.join(" ")} has the command's pixels`, async (t) => {
    const shown = words.slice(1).map((flag) => flag.slice(2));
    const page = await open(t, `#${words[0].replace(":", "=")}&frame=12&panels=off${shown.length ? `&show=${shown}` : ""}`);
    await assertLike(t, await picture(page), ...words, "--frame", "12");
  });
}

/** The numbers of a float64 array. @param {Uint8Array} npy */
function numbersOf(npy) {
  const start = 10 + npy[8] + 256 * npy[9];
  return new Float64Array(npy.slice(start).buffer);
}

for (const files of [["walk.bvh"], ["robot.urdf", "moves.csv"], ["skinned.glb"]]) {
  test(`the matrices of ${files.join(" ")} are the command's`, async (t) => {
    const page = await open(t, `?${files.map((file) => `open=${file}`).join("&")}#frame=0`, { expected: /status of 404/ });
    const arrays = unzipSync(await download(page, "Control+e", "arrays.npz"));
    const [positions, turns] = [numbersOf(arrays["positions.npy"]), numbersOf(arrays["local_rotations.npy"])];
    const parents = JSON.parse(manikin("info", ...files, "--json")).nodes.map((/** @type {{parent: string}} */ node) => node.parent);
    /** @type {{nodes: {name: string, world: number[]}[]}[]} */
    const frames = manikin("matrices", ...files, "--frames", "all").trim().split("\n").map((line) => JSON.parse(line));
    let [worst, index] = [0, 0];
    for (const { nodes } of frames) {
      /** Each node's axes in the world. @type {Map<string, number[][]>} */
      const axes = new Map();
      for (const [place, { name, world }] of nodes.entries()) {
        const [x, y, z, w] = turns.subarray(4 * index, 4 * index + 4);
        const local = [
          [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
          [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
          [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
        ];
        const above = axes.get(parents[place]);
        const own = local.map((axis) => (above ? [0, 1, 2].map((row) => axis.reduce((sum, part, k) => sum + part * above[k][row], 0)) : axis));
        axes.set(name, own);
        // An npz has no scales, so each axis takes its length from the command.
        const scaled = own.map((axis, column) => axis.map((part) => part * Math.hypot(...world.slice(4 * column, 4 * column + 3))));
        const matrix = [...scaled.flatMap((axis) => [...axis, 0]), ...positions.subarray(3 * index, 3 * index + 3), 1];
        worst = Math.max(worst, ...matrix.map((number, at) => Math.abs(number - world[at])));
        index++;
      }
    }
    t.diagnostic(`${index} matrices, which differ by at most ${worst.toExponential(1)}`);
    assert.ok(index > 0 && 3 * index === positions.length && worst < 1e-5, String(worst));
  });
}
