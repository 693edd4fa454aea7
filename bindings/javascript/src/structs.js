// The structs of acscope.h. Every member has 32 bits, so a struct is a run of words.
import { machine } from './native.js';

/** The hold keys, as on the wire. */
export const Hold = Object.freeze({ None: 1, Run: 2 });

/** The commands that movement keys give, as on the wire. */
export const Command = Object.freeze({
  WalkForward: 0x45000005,
  WalkBackwards: 0x45000006,
  TurnRight: 0x6500000D,
  TurnLeft: 0x6500000E,
  SideStepRight: 0x6500000F,
  SideStepLeft: 0x65000010,
});

const SHAPES = /** @type {const} */ ([
  'none', 'terrain', 'cell', 'building', 'bsp', 'cylinder', 'sphere', 'ledge', 'deep_sea', 'void',
]);

export const SIZES = { pose: 24, vector: 12, touch: 40 };

/**
 * @typedef {object} Vector In world axes: x east, y north and z up.
 * @property {number} x
 * @property {number} y
 * @property {number} z
 */
/**
 * @typedef {object} Place
 * @property {number} cell
 * @property {number} x Metres from the landblock's south-west corner, at the feet.
 * @property {number} y
 * @property {number} z
 * @property {number} [heading] Degrees; 0 is north and 90 east.
 */
/** @typedef {Required<Place> & {onGround: boolean}} Pose */
/**
 * @typedef {object} Slot
 * @property {number} command One of `Command`.
 * @property {number} [holdKey] If absent, that of the whole state.
 * @property {number} [speed] If absent, 1.
 */
/**
 * @typedef {object} Keys A RawMotionState. `{}` is standing still, out of combat.
 * @property {number} [holdKey] One of `Hold`.
 * @property {number} [style]
 * @property {Slot} [forward]
 * @property {Slot} [sidestep]
 * @property {Slot} [turn]
 */
/**
 * @typedef {object} Touch
 * @property {typeof SHAPES[number]} shape
 * @property {number} cell Where it was met.
 * @property {number} model The setup, model or environment that gives its shape; 0 for terrain.
 * @property {number} part Which part, cylinder or sphere of the model.
 * @property {Vector} origin Where the model stands, in the landblock of `cell`.
 * @property {Vector} normal Of the surface, facing the body.
 */
/**
 * @typedef {object} Stamps The numbers that a message takes from its connection; 0 if absent.
 * @property {number} [order] Counts every action that the client sends.
 * @property {number} [instance]
 * @property {number} [serverControl]
 * @property {number} [teleport]
 * @property {number} [forcePosition]
 */

/**
 * @param {number} at
 * @param {string} kinds A letter for each word: u for unsigned, f for float.
 * @param {number[]} values
 */
function writeWords(at, kinds, values) {
  const view = machine().view(at, kinds.length * 4);
  values.forEach((value, index) => {
    if (typeof value !== 'number') throw new TypeError(`expected a number, not ${value}`);
    if (kinds[index] === 'f') view.setFloat32(index * 4, value, true);
    else view.setUint32(index * 4, value, true);
  });
  return at;
}

/** @param {number} at @param {string} kinds */
function readWords(at, kinds) {
  const view = machine().view(at, kinds.length * 4);
  return [...kinds].map((kind, index) =>
    (kind === 'f' ? view.getFloat32(index * 4, true) : view.getUint32(index * 4, true)));
}

/** @param {number} at @param {Vector} vector */
export const writeVector = (at, { x, y, z }) => writeWords(at, 'fff', [x, y, z]);

/** @param {number} at @param {Place} place */
export const writePlace = (at, { cell, x, y, z, heading = 0 }) =>
  writeWords(at, 'uffffu', [cell, x, y, z, heading, 0]);

/** @param {Slot} [slot] */
const slotWords = (slot = { command: 0 }) => [slot.command, slot.holdKey || 0, slot.speed || 0];

/** @param {number} at @param {Keys} keys */
export const writeKeys = (at, { holdKey = 0, style = 0, forward, sidestep, turn }) =>
  writeWords(at, 'uuuufuufuuf', [holdKey, style, ...[forward, sidestep, turn].flatMap(slotWords)]);

/** @param {number} at @param {Stamps} stamps */
export function writeStamps(at, stamps) {
  const { order = 0, instance = 0, serverControl = 0, teleport = 0, forcePosition = 0 } = stamps;
  return writeWords(at, 'uuuuu', [order, instance, serverControl, teleport, forcePosition]);
}

/** @param {number} at @returns {Vector} */
export function readVector(at) {
  const [x, y, z] = readWords(at, 'fff');
  return { x, y, z };
}

/** @param {number} at @returns {Pose} */
export function readPose(at) {
  const [cell, x, y, z, heading, onGround] = readWords(at, 'uffffu');
  return { cell, x, y, z, heading, onGround: onGround !== 0 };
}

/** @param {number} at @returns {Touch} */
export function readTouch(at) {
  const [shape, cell, model, part] = readWords(at, 'uuuu');
  const [origin, normal] = [readVector(at + 16), readVector(at + 16 + SIZES.vector)];
  return { shape: SHAPES[shape], cell, model, part: part | 0, origin, normal };
}
