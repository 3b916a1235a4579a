// The text pane, links, and reloads.

import assert from "node:assert/strict";
import { test } from "node:test";
import { CRANE, LID, SITE, VIEW, assertShows, copyLink, difference, drop, magenta, open } from "./support.mjs";
import { picture, press, says, titled, typeRig, write } from "./support.mjs";

write({ "lid.toml": LID, "blank.html": '<link rel="icon" href="data:,">', ...CRANE });

test("a typed rig appears, and a broken one shows its error at its line", async (t) => {
  const page = await open(t, "#demo=cube&frame=0");
  await press(page, "y Control+a");
  await page.keyboard.type(LID);
  await says(page, /^$/);
  const shown = await picture(page, VIEW);
  assert.ok(magenta(shown) > 5000);

  // The cursor is at the end of the text, on line 12.
  await page.keyboard.type("colour = 1");
  await says(page, /^cube.toml:12: .*colour/);
  assert.equal(difference(await picture(page, VIEW), shown), 0);
  await press(page, "Shift+Home Backspace");
  await says(page, /^$/);
  await press(page, "Escape f");
  await assertShows(t, page, "lid.toml");
});

test("the clipboard and an input method reach the text", async (t) => {
  const page = await open(t, "#demo=cube&frame=0");
  await page.evaluate((text) => navigator.clipboard.writeText(text.replaceAll("\n", "\r\n")), LID);
  await press(page, "y Control+a Control+v");
  await page.keyboard.type("# ");
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "ふた", selectionStart: 2, selectionEnd: 2 });
  await session.send("Input.insertText", { text: "蓋" });
  await page.keyboard.type(" é");
  await press(page, "Control+a Control+c");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${LID}# 蓋 é`);
});

test("a link brings back the rig, the frame, the camera and the call", async (t) => {
  const page = await open(t, "#demo=cube&frame=0");
  await typeRig(page, LID);
  await press(page, "Escape y Shift+ArrowRight Control+ArrowLeft - d . . . x");
  const link = await copyLink(page);
  assert.match(link, /frame=10.*call=4/);
  await press(page, "Escape");
  const student = await open(t, link);
  await titled(student, /^cube.toml - frame 10\//);
  // The teacher has a demo open, and room for more keys on the timeline. All between those must agree.
  const between = { x: 0, y: 30, width: 1280, height: 560 };
  assert.equal(difference(await picture(student, between), await picture(page, between)), 0);

  await page.goto(link.replace(/(rig=.{30})[^&]*/, "$1"));
  await says(page, /damaged or cut short/);
});

test("a link cannot carry dropped files, and says what can", async (t) => {
  const page = await open(t, "#frame=0");
  await drop(page, "crane");
  await titled(page, /^crane.urdf/);
  await press(page, "Shift+L");
  await says(page, /a link cannot carry crane\/urdf\/crane.urdf; export a page/);
});

test("a saved edit of the site's own rig survives a reload", async (t) => {
  write({ "grey.toml": LID.replace("[1, 0, 1]", "[0.5, 0.5, 0.5]") });
  const page = await open(t, "?open=grey.toml#frame=0");
  await typeRig(page, LID);
  await Promise.all([page.waitForEvent("download"), press(page, "Control+s")]);
  // Files are kept a moment after the last input.
  await page.waitForTimeout(2000);
  await page.reload();
  await titled(page, /^grey.toml/);
  assert.ok(magenta(await picture(page)) > 5000);
});

test("edits say when the site's rig has changed under them", async (t) => {
  write({ "weekly.toml": "part.a.shape = 'box'" });
  const page = await open(t, "?open=weekly.toml#frame=0");
  await typeRig(page, "part.a.shape = 'cone'");
  await page.reload();
  await says(page, /Your edits to weekly.toml are back/);
  write({ "weekly.toml": LID });
  await page.reload();
  await says(page, /weekly.toml has changed since/);
  await press(page, "Control+z");
  assert.ok(magenta(await picture(page)) > 5000);
});

test("edits whose files are gone come back in the pane", async (t) => {
  const page = await open(t, "#frame=0");
  await drop(page, "lid.toml");
  await titled(page, /^lid.toml/);
  await typeRig(page, `${LID}# Mine.`);
  await page.goto(`${SITE}blank.html`);
  await page.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase("manikin").onsuccess = resolve)));
  await page.goto(`${SITE}#frame=0`);
  await says(page, /edits are back, but lid.toml is gone/);
  assert.ok(magenta(await picture(page)) > 5000);
});

test("edits survive a reload and a closed tab, even with an error in them", async (t) => {
  const page = await open(t, "");
  await typeRig(page, LID);
  await page.keyboard.type("[part");
  await page.reload();
  await says(page, /^robot.toml:12: /);
  assert.ok(magenta(await picture(page)) > 5000);

  const next = await page.context().newPage();
  await page.close({ runBeforeUnload: true });
  await next.goto(SITE);
  await says(next, /^robot.toml:12: /);
  await press(next, "Control+z");
  await titled(next, /^demo:robot/);
  await next.reload();
  await titled(next, /^demo:robot/);
  assert.equal(magenta(await picture(next)), 0);
});
