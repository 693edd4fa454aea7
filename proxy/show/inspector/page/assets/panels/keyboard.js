// Keyboard control, and the help that lists it.
import { byId, element } from '../base/dom.js';

/** An arrow key moves the cursor by this share of the view. */
const ARROW_STEP = 0.01;
const KEY_CAPS = new Map([
  [' ', 'Space'],
  ['ArrowLeft', '←'],
  ['ArrowRight', '→'],
  ['ArrowUp', '↑'],
  ['ArrowDown', '↓'],
]);

/**
 * One or two keys and what they do. Of two keys, the first acts with -1 and the second with 1.
 * @typedef {[string[], string, (direction: 1 | -1, event: KeyboardEvent) => void]} Binding
 */

/**
 * @param {State} state
 * @param {Pilot} pilot
 * @param {MessageList} messages
 * @param {ReturnType<typeof import('./detail.js').startDetail>} fields
 * @returns {Binding[]}
 */
function bindingsFor(state, pilot, messages, fields) {
  const click = (/** @type {string} */ id) => () => byId(id).click();
  const focus = (/** @type {string} */ id) => () => byId(id).focus();
  return [
    [[' '], 'Play or pause', () => pilot.togglePlay()],
    [
      ['ArrowLeft', 'ArrowRight'],
      'Move the cursor (ten times as far with Shift)',
      (direction, event) =>
        pilot.seek(state.cursor + direction * pilot.width * ARROW_STEP * (event.shiftKey ? 10 : 1)),
    ],
    [
      ['Home', 'End'],
      'Go to the start, or to the end and follow it',
      (direction) => (direction < 0 ? pilot.seek(-Infinity) : pilot.follow()),
    ],
    [['-', '+'], 'Zoom out or in', (direction) => pilot.zoom(2 ** -direction)],
    [['0'], 'Show the whole recording', () => pilot.showAll()],
    [['ArrowUp', 'ArrowDown'], 'Previous or next message', (direction) => messages.step(direction)],
    [
      ['PageUp', 'PageDown'],
      'A page of messages',
      (direction) => messages.step(direction * messages.list.page),
    ],
    [['[', ']'], 'Previous or next field', (direction) => fields.step(direction)],
    [['Enter'], 'Open or fold the field', () => fields.fold()],
    [['c'], "Copy the field's value", () => fields.copyChosen()],
    [
      [',', '.'],
      'Previous or next teleport, take-off or landing',
      (direction) => pilot.stepLandmark(direction),
    ],
    [['p', 'n'], 'Previous or next finding', (direction) => pilot.stepFinding(direction)],
    [['/'], 'Filter the messages (Tab completes, Esc clears)', focus('filter')],
    [['o'], 'Pick an object', focus('object')],
    [['m'], 'Add a marker', focus('marker-note')],
    [['f'], 'Fit the map or the 3D view', click('map-fit')],
    [
      ['3'],
      'The map or the 3D view',
      () => click(state.scene === 'map' ? 'scene-3d' : 'scene-map')(),
    ],
    [['t'], 'Light or dark', click('theme')],
    [['?'], 'This help', click('show-help')],
  ];
}

/** @param {Binding[]} bindings */
function startHelp(bindings) {
  const help = /** @type {HTMLDialogElement} */ (byId('help'));
  const cap = (/** @type {string} */ key) =>
    element('kbd', '', KEY_CAPS.get(key) || (key.length > 1 ? key : key.toUpperCase()));
  for (const [keys, text] of bindings) {
    byId('help-keys').append(element('dt', '', ...keys.map(cap)), element('dd', '', text));
  }
  byId('show-help').onclick = () => help.open || help.showModal();
  help.onclick = () => help.close();
}

/**
 * Whether a key belongs to the control that has the focus. A picker takes only the keys that move
 * through its choices.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key }) {
  const control = /** @type {HTMLElement} */ (target);
  if (control.matches('select')) return ['ArrowUp', 'ArrowDown', 'Enter'].includes(key);
  return (
    control.matches('input') || (control.matches('button, summary') && /^( |Enter)$/.test(key))
  );
}

/** @type {(...parts: Parameters<typeof bindingsFor>) => void} */
export const startKeyboard = (...parts) => {
  const bindings = bindingsFor(...parts);
  startHelp(bindings);
  // A button that was clicked must not keep the focus, or Space would press it again.
  addEventListener('mousedown', (event) => {
    if (/** @type {Element} */ (event.target).closest('button, summary')) event.preventDefault();
  });
  // Nor must a picker, once the pointer has chosen from it.
  let isPointing = false;
  addEventListener('pointerdown', () => (isPointing = true));
  addEventListener('change', ({ target }) => {
    if (isPointing && target instanceof HTMLSelectElement) target.blur();
  });
  addEventListener('keydown', (event) => {
    isPointing = false;
    if (event.key === 'Escape') /** @type {HTMLElement} */ (event.target).blur();
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    const key =
      event.key === '=' ? '+' : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const binding = bindings.find(([keys]) => keys.includes(key));
    if (!binding) return;
    event.preventDefault();
    binding[2](binding[0].indexOf(key) === 0 ? -1 : 1, event);
  });
};
