// Sends the pointer, the keys and typed text to the studio, as the events of `input.rs`.

import { canvas, typing } from "./dom.mjs";

/**
 * @typedef {object} Listener
 * @property {(event: object) => boolean} send Returns whether the studio has used the event.
 * @property {() => string | null} drawNow Draws a frame at once, and returns any text that it copied.
 * @property {() => void} catchUp Draws a frame at once, if there is input that none has seen.
 */

/** An on-screen keyboard reports Backspace only if there is something to delete. */
const FILLER = " ";

/** @param {Listener} listener */
export function listenForInput(listener) {
  const sendModifiers = modifierSender(listener);
  listenToPointer(listener, sendModifiers);
  listenToKeys(listener, sendModifiers);
  listenToText(listener);
  for (const type of ["focus", "blur"]) {
    addEventListener(type, () => listener.send({ type: "focus", focused: type === "focus" }));
  }
}

/** Puts the focus where the studio's text cursor is, if it has one. @param {number[] | null} caret */
export function followCaret(caret) {
  if (caret) {
    Object.assign(typing.style, { left: `${caret[0]}px`, top: `${caret[1]}px` });
    if (document.activeElement === canvas) {
      typing.value = FILLER;
      typing.focus({ preventScroll: true });
    }
  } else if (document.activeElement === typing) {
    canvas.focus({ preventScroll: true });
  }
}

/** @typedef {(event: MouseEvent | KeyboardEvent) => void} ModifierSender */

/** @param {Listener} listener @returns {ModifierSender} */
function modifierSender({ send }) {
  let sent = "";
  return (event) => {
    // Windows reports AltGr, which types brackets on many layouts, as Ctrl and Alt.
    const isAltGr = event.getModifierState("AltGraph");
    const [ctrl, alt] = [event.ctrlKey && !isAltGr, event.altKey && !isAltGr];
    const held = { type: "modifiers", ctrl, alt, shift: event.shiftKey, meta: event.metaKey };
    if (sent !== JSON.stringify(held)) send(held);
    sent = JSON.stringify(held);
  };
}

/** @param {Listener} listener @param {ModifierSender} sendModifiers */
function listenToPointer({ send, drawNow }, sendModifiers) {
  /** @param {string} phase */
  const sender = (phase) => (/** @type {PointerEvent} */ event) => {
    const place = [event.clientX, event.clientY];
    sendModifiers(event);
    if (event.pointerType === "touch") {
      send({ type: "touch", phase, place, id: Math.abs(event.pointerId), primary: event.isPrimary });
    } else {
      send({ type: "mouse", phase, place, button: event.button });
    }
  };
  // A press and a release each get a frame at once. A slider misses them if they share one, and a
  // browser opens a picker or a keyboard only in answer to the user.
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (document.activeElement !== typing) canvas.focus({ preventScroll: true });
    sender("down")(event);
    drawNow();
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      sender("up")(event);
      drawNow();
    });
  }
  canvas.addEventListener("pointermove", (event) => {
    // While one button is held, the press or the release of another comes as a move.
    const bit = event.pointerType === "mouse" ? [1, 4, 2][event.button] : undefined;
    sender(bit === undefined ? "move" : event.buttons & bit ? "down" : "up")(event);
  });
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || sender("leave")(event));
  // The first would take the focus from `typing`.
  for (const type of ["mousedown", "contextmenu"]) canvas.addEventListener(type, (event) => event.preventDefault());
  const onWheel = (/** @type {WheelEvent} */ event) => {
    sendModifiers(event);
    send({ type: "wheel", delta: [event.deltaX, event.deltaY], mode: event.deltaMode });
    event.preventDefault();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {Listener} listener @param {ModifierSender} sendModifiers */
function listenToKeys({ send, drawNow, catchUp }, sendModifiers) {
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, (event) => {
      if (event.isComposing) return;
      const { key, code, repeat } = event;
      const down = type === "keydown";
      // The first letter must find the text focused, and Escape or Ctrl+S must not overtake the last.
      if (down && (document.activeElement === typing ? key.length > 1 : !repeat)) catchUp();
      sendModifiers(event);
      if (send({ type: "key", key, code, down, repeat }) && down) {
        event.preventDefault();
        // The key may have moved the focus, and the next must follow it.
        if (!repeat) drawNow();
      }
    });
  }
}

/** @param {Listener} listener */
function listenToText({ send, drawNow }) {
  /** @type {Record<string, string>} */
  const keys = { deleteContentBackward: "Backspace", insertLineBreak: "Enter" };
  typing.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent) || event.isComposing) return;
    const key = keys[event.inputType];
    if (key) {
      for (const down of [true, false]) send({ type: "key", key, code: key, down, repeat: false });
    } else if (event.inputType === "insertText") {
      send({ type: "text", text: typing.value.slice(FILLER.length) });
    }
    typing.value = FILLER;
  });
  typing.addEventListener("compositionupdate", ({ data }) => send({ type: "compose", text: data, done: false }));
  typing.addEventListener("compositionend", ({ data }) => {
    send({ type: "compose", text: data, done: true });
    typing.value = FILLER;
  });
  typing.addEventListener("paste", (event) => {
    send({ type: "paste", text: event.clipboardData?.getData("text/plain") ?? "" });
    event.preventDefault();
  });
  for (const type of /** @type {const} */ (["copy", "cut"])) {
    typing.addEventListener(type, (event) => {
      send({ type });
      const text = drawNow();
      if (text) event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    });
  }
}
