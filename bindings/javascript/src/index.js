// acscope's decoder and physics, for Node and the browser. acscope.h says more of each call.
import { AcscopeError } from './machine.js';
import {
  Handle, addressOf, check, lastError, lend, library, machine, pointerAt, scratch,
} from './native.js';
import {
  SIZES, readPose, readTouch, readVector, writeKeys, writePlace, writeStamps, writeVector,
} from './structs.js';

export { AcscopeError };
export { init } from './native.js';
export { Command, Hold } from './structs.js';

/** @typedef {import('./structs.js').Keys} Keys */
/** @typedef {import('./structs.js').Place} Place */
/** @typedef {import('./structs.js').Pose} Pose */
/** @typedef {import('./structs.js').Stamps} Stamps */
/** @typedef {import('./structs.js').Touch} Touch */
/** @typedef {import('./structs.js').Vector} Vector */
/** @typedef {{type: string, [key: string]: any}} Line A line of the timeline format. */

const SENDERS = ['either', 'client', 'server'];

/** @type {Decoder | undefined} */
let sharedDecoder;

class Decoder extends Handle {
  constructor() {
    super(library().acscope_decoder_create(), library().acscope_decoder_destroy);
  }
}

function decoder() {
  sharedDecoder = sharedDecoder || new Decoder();
  return addressOf(sharedDecoder);
}

/** @returns {Line} */
const lineInScratch = () => JSON.parse(machine().string(pointerAt(scratch())));

/** @param {number} size */
const bytesInScratch = (size) => machine().bytes(pointerAt(scratch()), size).slice();

export const version = () => machine().string(library().acscope_version());

/** @param {number} runSkill @param {number} [burden] Load over capacity. */
export const runRate = (runSkill, burden = 0) => library().acscope_run_rate(runSkill, burden);

/** @param {number} jumpSkill @param {number} burden @param {number} power From 0 to 1. */
export const jumpSpeed = (jumpSkill, burden, power) =>
  library().acscope_jump_speed(jumpSkill, burden, power);

/**
 * Reads one whole message, from its opcode on. Throws if it is malformed.
 * @param {Uint8Array} bytes
 * @param {'either' | 'client' | 'server'} [sender] It matters for the few opcodes that both use.
 */
export function decode(bytes, sender = 'either') {
  if (!SENDERS.includes(sender)) throw new TypeError(`the sender must be one of ${SENDERS}`);
  lend([bytes], (at) => check(
    library().acscope_decode(decoder(), at, bytes.length, SENDERS.indexOf(sender), scratch())));
  return lineInScratch();
}

/**
 * JSON.stringify drops the sign of -0, and makes null of NaN.
 * @param {unknown} value
 */
function exactly(value) {
  if (Object.is(value, -0)) return '-0';
  const isLost = typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value));
  return isLost ? String(value) : value;
}

/**
 * The reverse of `decode`.
 * @param {{name: string, fields: object, rest?: string} | Line} message
 */
export function encode(message) {
  return bytesInScratch(lend([JSON.stringify(message, (_, value) => exactly(value))],
    (json) => check(library().acscope_encode(decoder(), json, scratch()))));
}

/** The game's DAT files, for any number of bodies. They keep it alive after `free()`. */
export class World extends Handle {
  /**
   * @param {Uint8Array} portal The bytes of client_portal.dat.
   * @param {Uint8Array} cell Those of client_cell_1.dat.
   */
  constructor(portal, cell) {
    const address = library().library_world_adopt(
      machine().put(portal), portal.length, machine().put(cell), cell.length);
    super(address, library().acscope_world_close);
  }
}

/**
 * @typedef {object} CaptureOptions
 * @property {string} [name] What errors call the file.
 * @property {boolean} [all] Every message, not only movement.
 * @property {boolean} [compare] Samples, unscored spans and findings too.
 * @property {boolean} [verdict] Those, and at the end the cause, check and remark lines.
 * @property {string} [filter] An expression as for --filter.
 * @property {World} [world]
 */

/** A capture's events, to be iterated once. Throws where the file is damaged. */
export class Capture extends Handle {
  /** @param {Uint8Array} bytes @param {CaptureOptions} [options] */
  constructor(bytes, options = {}) {
    const { name, all, compare, verdict, filter, world } = options;
    const flags = (all ? 1 : 0) | (compare ? 2 : 0) | (verdict ? 4 : 0);
    super(lend([name, bytes, filter], (nameAt, bytesAt, filterAt) =>
      library().acscope_capture_open_memory(
        world ? addressOf(world) : 0, nameAt, bytesAt, bytes.length, flags, filterAt)),
    library().acscope_capture_close);
    /** After the last event: says so if the file was cut short, and is otherwise empty. */
    this.warning = '';
  }

  /** @returns {Generator<Line, void>} */
  *[Symbol.iterator]() {
    while (check(library().acscope_capture_next(addressOf(this), scratch()))) yield lineInScratch();
    this.warning = lastError();
  }
}

/** A human, moved by keys. The same calls give the same bits as in every other build. */
export class Body extends Handle {
  /**
   * At rest at `start`, or else a copy of that body, which goes on by itself.
   * @param {Place | Body} start
   * @param {number} [rate] From `runRate`.
   * @param {World} [world] Without one, the ground is level, at the starting height.
   */
  constructor(start, rate = 1, world) {
    const { acscope_body_copy: copy, acscope_body_create_in: create } = library();
    super(start instanceof Body ? copy(addressOf(start))
      : create(world ? addressOf(world) : 0, writePlace(scratch(), start), rate),
    library().acscope_body_destroy);
  }

  /** @returns {Body} */
  clone() {
    return new Body(this);
  }

  get pose() {
    library().acscope_body_pose(addressOf(this), scratch());
    return readPose(scratch());
  }

  /** Metres a second: the last step's travel over its time, and that of flight and skids alone. */
  get velocity() {
    library().acscope_body_velocity(addressOf(this), scratch());
    return { overall: readVector(scratch()), free: readVector(scratch() + SIZES.vector) };
  }

  /** How full the jump bar is, up to 1; 0 while the jump key is up. */
  get jumpCharge() {
    return library().acscope_body_jump_charge(addressOf(this));
  }

  /**
   * Replaces the whole state of the keys, from the next step on.
   * @param {Keys} keys
   */
  setKeys(keys) {
    check(library().acscope_body_set_keys(addressOf(this), writeKeys(scratch(), keys)));
  }

  /** The jump key goes down. With no key held, this begins a standing long jump. */
  chargeJump() {
    library().acscope_body_charge_jump(addressOf(this));
  }

  /**
   * The jump key comes up.
   * @param {number} jumpSkill
   * @param {number} [burden]
   */
  releaseJump(jumpSkill, burden = 0) {
    check(library().acscope_body_release_jump(addressOf(this), jumpSkill, burden));
  }

  /**
   * Jumps at once.
   * @param {number} upwardSpeed Metres a second.
   */
  jump(upwardSpeed) {
    check(library().acscope_body_jump(addressOf(this), upwardSpeed));
  }

  /** @param {number} seconds At most 2; the client's step is about 1/30. */
  step(seconds) {
    check(library().acscope_body_step(addressOf(this), seconds, scratch()));
    return readPose(scratch());
  }

  /**
   * Where the body would end up if it tried this move at once, the last thing that stopped or
   * deflected it, and each shape that it met. The body stays as it is.
   * @param {Vector} offset
   * @returns {{end: Pose, obstacle: Touch | null, touched: Touch[]}}
   */
  sweep(offset) {
    const result = scratch() + 4 + SIZES.vector;
    const length = check(library().acscope_body_sweep(
      addressOf(this), writeVector(scratch() + 4, offset), result, scratch()));
    const obstacle = readTouch(result + SIZES.pose);
    return {
      end: readPose(result),
      obstacle: obstacle.shape === 'none' ? null : obstacle,
      touched: Array.from({ length }, (_, i) => readTouch(pointerAt(scratch()) + i * SIZES.touch)),
    };
  }

  /**
   * What the retail client would send for the last `setKeys`, `chargeJump`, `releaseJump` or
   * `step`; null if nothing.
   * @param {Stamps} [stamps]
   */
  message(stamps = {}) {
    const size = check(library().acscope_body_message(
      addressOf(this), decoder(), writeStamps(scratch() + 4, stamps), scratch()));
    return size ? bytesInScratch(size) : null;
  }
}
