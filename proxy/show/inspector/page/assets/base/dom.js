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
 * A small button inside something that can itself be clicked.
 * @param {string} label
 * @param {string} title
 * @param {(button: HTMLElement) => void} act
 */
export function actionButton(label, title, act) {
  const button = element('button', 'small', label);
  Object.assign(button, { type: 'button', title });
  button.onclick = (event) => {
    event.stopPropagation();
    act(button);
  };
  return button;
}

const COPIED_MS = 1200;

/**
 * Copies text, and has the button say how that went. Beyond loopback, a page has no clipboard.
 * @param {HTMLElement} button
 * @param {string} text
 */
export async function copyText(button, text) {
  const writing = navigator.clipboard ? navigator.clipboard.writeText(text) : Promise.reject();
  button.textContent = await writing.then(
    () => 'Copied',
    () => 'Not allowed',
  );
  button.classList.add('said');
  setTimeout(() => {
    button.textContent = 'Copy';
    button.classList.remove('said');
  }, COPIED_MS);
}

/** @param {() => string} text */
export function copyButton(text) {
  return actionButton('Copy', '', (button) => copyText(button, text()));
}

/**
 * A command, with a button that copies it.
 * @param {string} text
 */
export function copyLine(text) {
  const line = element(
    'div',
    'copy-line',
    element('code', '', text),
    copyButton(() => text),
  );
  line.title = printable(text);
  return line;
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

/**
 * Where a pointer is within an element.
 * @param {MouseEvent} event
 * @param {HTMLElement} area
 */
export function pointIn({ clientX, clientY }, area) {
  const box = area.getBoundingClientRect();
  return { x: clientX - box.left, y: clientY - box.top };
}

const DRAG_THRESHOLD_PX = 4;
/** A wheel's turn of this many pixels doubles or halves a view. */
export const WHEEL_DOUBLING_PX = 300;

/**
 * The gestures of a view that can be dragged, clicked and zoomed.
 * @param {HTMLElement} area
 * @param {{drag: (right: number, down: number) => void, click: (x: number, y: number) => void,
 *          zoom: (factor: number, x: number, y: number) => void}} view
 */
export function bindViewGestures(area, view) {
  let [last, dragged] = [{ x: 0, y: 0 }, false];
  onDrag(area, (event, press) => {
    const { x, y } = pointIn(event, area);
    if (event === press) [last, dragged] = [{ x, y }, false];
    if (!dragged && Math.hypot(x - last.x, y - last.y) < DRAG_THRESHOLD_PX) return;
    view.drag(x - last.x, y - last.y);
    [last, dragged] = [{ x, y }, true];
  });
  area.onclick = () => dragged || view.click(last.x, last.y);
  area.onwheel = (event) => {
    const { x, y } = pointIn(event, area);
    event.preventDefault();
    view.zoom(2 ** (-wheelPixels(event).y / WHEEL_DOUBLING_PX), x, y);
  };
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
