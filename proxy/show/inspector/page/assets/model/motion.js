// What a motion record means: each slot's command, speed and hold key, and the keys that a player
// would be holding.
import { formatBrief } from '../base/numbers.js';
import { JUMP } from './track.js';

export const SLOTS = /** @type {const} */ (['forward', 'sidestep', 'turn']);

/**
 * A motion record's word: two bits of hold key for the body and for each slot, flags, and the
 * stance on top.
 */
const HOLD_KEYS = ['', 'Walk', 'Run', 'Unknown'];
const CHARGING = 0x100;
const SERVER_DRIVEN = { 1: 'MoveTo', 2: 'TurnTo' };

/** The key for a positive speed, and for a negative one. */
const KEYS_BY_COMMAND = new Map([
  ['WalkForward', 'WS'],
  ['RunForward', 'WS'],
  ['WalkBackwards', 'SW'],
  ['SideStepRight', 'DA'],
  ['SideStepLeft', 'AD'],
  ['TurnRight', '→←'],
  ['TurnLeft', '←→'],
]);

/** @typedef {{key: string, command: string, speed: number, hold: string}} SlotState */

/**
 * One slot of a motion record, or null while the slot is at rest.
 * @param {Series} motions
 * @param {number} index
 * @param {number} slot An index into SLOTS.
 * @param {Catalog['commands']} commands
 * @returns {SlotState | null}
 */
export function slotState(motions, index, slot, commands) {
  const word = motions.words[index];
  const driven = /** @type {1 | 2} */ ((word >>> 9) & 3);
  const speed = motions.value(index, SLOTS.length + slot);
  if (driven) {
    return slot === (driven === 1 ? 0 : 2)
      ? { key: '', command: SERVER_DRIVEN[driven], speed, hold: '' }
      : null;
  }
  const number = motions.value(index, slot);
  const command = commands[number] || `command ${number}`;
  if (number === 0 || command === 'Ready') return null;
  const key = (KEYS_BY_COMMAND.get(command) || '').charAt(speed < 0 ? 1 : 0);
  return { key, command, speed, hold: HOLD_KEYS[(word >>> (2 + 2 * slot)) & 3] };
}

/**
 * The body's hold key. The server's form of a motion has none, but running shows in its forward
 * command.
 * @param {Series} motions
 * @param {number} index
 * @param {Catalog['commands']} commands
 */
export function holdKey(motions, index, commands) {
  return (
    HOLD_KEYS[motions.words[index] & 3] ||
    (commands[motions.value(index, 0)] === 'RunForward' ? 'Run' : '')
  );
}

/**
 * The stance's name, or nothing for the peaceful one.
 * @param {Series} motions
 * @param {number} index
 * @param {Catalog['commands']} commands
 */
export function stanceName(motions, index, commands) {
  const stance = motions.words[index] >>> 16;
  return stance === 0 || commands[stance] === 'NonCombat'
    ? ''
    : commands[stance] || `stance ${stance}`;
}

/**
 * Whether the record says that a standing long jump is being charged.
 * @param {Series} motions
 * @param {number} index
 */
export function isCharging(motions, index) {
  return (motions.words[index] & CHARGING) !== 0;
}

/**
 * When a charge ends: at the jump, since the client sends no new state for that.
 * @param {Series} jumps
 * @param {number} begun
 */
export function chargeEnd(jumps, begun) {
  const next = jumps.indexAt(begun) + 1;
  return next < jumps.length ? jumps.times[next] : Infinity;
}

/** @param {SlotState | null} state */
export function describeSlot(state) {
  if (!state) return '';
  const { key, command, speed, hold } = state;
  return [key, command, speed === 1 ? '' : `×${formatBrief(speed)}`, hold]
    .filter(Boolean)
    .join('  ');
}

/**
 * How long a jump lasts over level ground.
 * @param {Series} jumps
 * @param {number} index
 */
export function flightTime(jumps, index) {
  const longestS = 10;
  return Math.min(longestS, Math.max(0, (2 * jumps.value(index, JUMP.z)) / GRAVITY_M_S2)) || 0;
}

/**
 * The jump under way at `t`, or -1.
 * @param {Series} jumps
 * @param {number} t
 */
export function jumpAt(jumps, t) {
  const index = jumps.indexAt(t);
  return index >= 0 && t <= jumps.times[index] + flightTime(jumps, index) ? index : -1;
}
