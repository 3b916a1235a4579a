// Prints the world position of every bone of a capture as CSV, a row a frame, with three.js.
// It reads the tracks directly, which is quicker than playing them through an AnimationMixer.

import { readFileSync } from "node:fs";
import process from "node:process";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";

const { skeleton, clip } = new BVHLoader().parse(readFileSync(process.argv[2], "utf8"));
const tracks = clip.tracks.map((/** @type {import("three").KeyframeTrack} */ track) => {
  const [name, property] = track.name.split(".");
  const bone = /** @type {import("three").Bone} */ (skeleton.getBoneByName(name));
  const target = property === "position" ? bone.position : bone.quaternion;
  return { target, values: track.values, width: track.getValueSize() };
});

clip.tracks[0].times.forEach((/** @type {number} */ time, /** @type {number} */ frame) => {
  for (const { target, values, width } of tracks) {
    target.fromArray(values, frame * width);
  }
  skeleton.bones[0].updateMatrixWorld(true);
  const cells = [frame, time];
  for (const { matrixWorld } of skeleton.bones) {
    cells.push(matrixWorld.elements[12], matrixWorld.elements[13], matrixWorld.elements[14]);
  }
  process.stdout.write(`${cells.join(",")}\n`);
});
