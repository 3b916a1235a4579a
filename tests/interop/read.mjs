// Reads exports with tools that are not ours. Each line of stdin is a request, {file, times}, and
// gets a line in answer: Khronos's findings, and three.js's bones and where it puts every node at each time.
// A time is the index of a clip, and seconds.
// The first argument is a folder in which `npm install gltf-validator three` has been run.

import console from "node:console";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

/** @param {string} path */
const load = (path) => import(pathToFileURL(resolve(process.argv[2], "node_modules", path)).href);
const three = await load("three/build/three.module.js");
const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
const { BVHLoader } = await load("three/examples/jsm/loaders/BVHLoader.js");
const validator = (await load("gltf-validator/index.js")).default;

/** @typedef {{name: string, matrixWorld: {elements: number[]}}} Placed */
/** @typedef {{root: {updateMatrixWorld(force: boolean): void}, clips: unknown[], nodes: [string, Placed][], bones: string[], findings: string[]}} Opened */

/** @param {string} file @returns {Promise<Opened>} */
async function openGlb(file) {
  const bytes = new Uint8Array(readFileSync(file));
  /** @type {{severity: number, code: string, pointer: string}[]} */
  const messages = (await validator.validateBytes(bytes, { maxIssues: 0 })).issues.messages;
  // A skinned mesh stays on the node that had it, as it does in Blender's files. These warnings are about that.
  const isFinding = (/** @type {typeof messages[0]} */ m) => m.severity <= (m.code.startsWith("NODE_SKINNED_MESH_") ? 0 : 1);
  const findings = messages.filter(isFinding).map((m) => `${m.code} ${m.pointer}`);
  // Node.js decodes no pictures; the validator has checked them.
  const noTextures = () => ({ name: "none", loadTexture: () => Promise.resolve(new three.Texture()) });
  const gltf = await new GLTFLoader().register(noTextures).parseAsync(bytes.buffer, "");
  /** @type {[string, Placed][]} */
  const nodes = [];
  /** @type {string[]} */
  const bones = [];
  gltf.scene.traverse((/** @type {Placed & {userData: {name?: string}, isBone?: boolean}} */ node) => {
    if (node.userData.name === undefined) return;
    nodes.push([node.userData.name, node]);
    if (node.isBone) bones.push(node.userData.name);
  });
  return { root: gltf.scene, clips: gltf.animations, nodes, bones, findings };
}

/** @param {string} file @returns {Opened} */
function openBvh(file) {
  const text = readFileSync(file, "utf8");
  const { skeleton, clip } = new BVHLoader().parse(text);
  /** @type {(Placed & {uuid: string, parent: Placed})[]} */
  const bones = skeleton.bones;
  // Tracks find their bones by name, and three.js takes dots, colons and slashes for a path.
  const joints = bones.filter((bone) => bone.name !== "ENDSITE");
  clip.tracks.forEach((/** @type {{name: string}} */ track, /** @type {number} */ index) => {
    track.name = `${joints[index >> 1].uuid}.${index % 2 ? "quaternion" : "position"}`;
  });
  // It also cuts a name at its first space.
  [...text.matchAll(/^\s*(?:ROOT|JOINT) (.*)$/gm)].forEach((line, index) => (joints[index].name = line[1]));
  /** @type {[string, Placed][]} */
  const nodes = bones.map((b) => [b.name === "ENDSITE" ? `${b.parent.name}_end` : b.name, b]);
  return { root: skeleton.bones[0], clips: [clip], nodes, bones: [], findings: [] };
}

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{file: string, times: [number, number][]}} */
  const { file, times } = JSON.parse(line);
  const { root, clips, nodes, bones, findings } = file.endsWith(".glb") ? await openGlb(file) : openBvh(file);
  const poses = times.map(([index, time]) => {
    const clip = clips[index];
    const mixer = new three.AnimationMixer(root);
    if (clip) mixer.clipAction(clip).setLoop(three.LoopOnce, 1).play().clampWhenFinished = true;
    mixer.update(time);
    root.updateMatrixWorld(true);
    const box = new three.Box3().setFromObject(root, true);
    const world = Object.fromEntries(nodes.map(([name, node]) => [name, [...node.matrixWorld.elements]]));
    mixer.stopAllAction();
    return { world, bounds: box.isEmpty() ? null : [box.min.toArray(), box.max.toArray()] };
  });
  console.log(JSON.stringify({ findings, bones, poses }));
}
