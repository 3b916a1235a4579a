// The page itself: keys, touch, sleep, and a missing or lost context.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { SITE, VIEW, copyLink, difference, eventually, newPage, open, picture, press, titled } from "./support.mjs";

test("it opens on the walking robot, with the demos one click away", async (t) => {
  const page = await open(t, "");
  await titled(page, /^demo:robot - frame [1-9]/);
  await page.mouse.click(555, 11);
  await titled(page, /^demo:arm - /);
});

test("Right changes the picture, and Left restores it", async (t) => {
  const page = await open(t, "#frame=5");
  const before = await picture(page);
  await press(page, "ArrowRight");
  await titled(page, /frame 6/);
  assert.ok(difference(await picture(page), before, 8) > 0.002);
  await press(page, "ArrowLeft");
  assert.equal(difference(await picture(page), before), 0);
});

test("a paused page runs no script", async (t) => {
  const page = await open(t, "");
  await titled(page, /frame [1-9]/);
  await press(page, "Space y");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const scriptSeconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration")?.value;
  const spentInASecond = async () => {
    const before = await scriptSeconds();
    await sleep(1000);
    return String(Number(await scriptSeconds()) - Number(before));
  };
  await eventually(spentInASecond, /^0$/);
  await press(page, "Escape Space");
  assert.notEqual(await spentInASecond(), "0");
});

test("on a phone, one finger orbits, two zoom, and a tap opens a panel", async (t) => {
  const phone = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const page = await open(t, "#demo=arm&frame=0", phone);
  const session = await page.context().newCDPSession(page);
  /** @param {(step: number) => number[][]} fingers */
  const gesture = async (fingers) => {
    for (let step = 0; step <= 5; step++) {
      const touchPoints = fingers(step).map(([x, y], id) => ({ x, y, id }));
      await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await press(page, "Escape");
    const orbit = new URLSearchParams(new URL(await copyLink(page)).hash).get("orbit") ?? "";
    return orbit.split(",").map(Number);
  };
  const [azimuth, , zoom] = await gesture((step) => [[40 + 20 * step, 200]]);
  assert.ok(azimuth < -10 && zoom === 0, `${azimuth}, ${zoom}`);
  // The fingers end twice as far apart, which is one doubling.
  const pinched = await gesture((step) => [[145 - 10 * step, 200], [245 + 10 * step, 200]]);
  assert.ok(pinched[0] === azimuth && Math.abs(pinched[2] - 1) < 0.01, String(pinched));

  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.touchscreen.tap(170, 742);
  await press(page, "Escape");
  assert.match(await copyLink(page), /call=1/);
});

test("without WebGL 2 it says so", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(SITE);
  await eventually(() => page.innerText("#message"), /needs WebGL 2/);
});

test("it says when the context is lost, and draws the same when it is back", async (t) => {
  const page = await open(t, "#frame=5&show=names");
  const before = await picture(page, VIEW);
  const extension = await page.evaluateHandle(() =>
    document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
  );
  await extension.evaluate((own) => own?.loseContext());
  await eventually(() => page.innerText("#message"), /taken the graphics context away/);
  await extension.evaluate((own) => own?.restoreContext());
  await page.waitForSelector("#message", { state: "hidden" });
  assert.equal(difference(await picture(page, VIEW), before), 0);
});
