// The page's elements.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has lost its element "${id}"`);
  return found;
}

export const canvas = element("view", HTMLCanvasElement);
/** It has the focus while text is typed, so that input methods and on-screen keyboards work. */
export const typing = element("typing", HTMLTextAreaElement);

/** Covers the page with `text`, or with none uncovers it. @param {string} text */
export function showMessage(text) {
  Object.assign(element("message", HTMLElement), { textContent: text, hidden: !text });
}

/** The bytes that an element holds in Base64. @param {string} id */
export function bytesIn(id) {
  const binary = atob(element(id, HTMLScriptElement).text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** The page's source, without any scene. Call it before anything changes the page. */
export function viewerSource() {
  const scene = element("scene", HTMLScriptElement);
  const text = scene.text;
  scene.text = "";
  const source = `<!doctype html>\n${document.documentElement.outerHTML}\n`;
  scene.text = text;
  return source;
}
