// The only ways that the page builds its document. Text goes in as text, never as markup.

/** Controls, and the marks that reorder or hide the text around them. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/**
 * The text with every unprintable character spelled as an escape.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, (character) => {
    const code = /** @type {number} */ (character.codePointAt(0));
    return code < 0x100
      ? `\\x${code.toString(16).padStart(2, '0')}`
      : `\\u${code.toString(16).padStart(4, '0')}`;
  });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id An input or a select. */
export function controlById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.map((child) => (typeof child === 'string' ? printable(child) : child)));
  return made;
}

/**
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  const shown = printable(text);
  if (target.textContent !== shown) target.textContent = shown;
}

/**
 * Calls `onMove` for a press on `target` and for each move until the release.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, press: PointerEvent) => void} onMove
 */
export function onDrag(target, onMove) {
  target.addEventListener('pointerdown', (press) => {
    if (press.button !== 0) return;
    target.setPointerCapture(press.pointerId);
    target.onpointermove = (event) => onMove(event, press);
    target.addEventListener('lostpointercapture', () => (target.onpointermove = null), {
      once: true,
    });
    onMove(press, press);
  });
}

/** Firefox measures a wheel's turn in lines unless asked for pixels first. */
const WHEEL_LINE_PX = 33;

/**
 * How far a wheel turned, in pixels.
 * @param {WheelEvent} event
 */
export function wheelPixels(event) {
  const [x, y] = [event.deltaX, event.deltaY];
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
  return { x: x * unit, y: y * unit };
}
