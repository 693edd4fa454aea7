// What one object did over time, in typed columns. The record layout is that of track_record.h.
import { countLeading } from '../base/numbers.js';

export const RECORD_SIZE = 48;
const VALUE_COUNT = 6;
const RECORD_KINDS = /** @type {const} */ ([
  'position',
  'predicted',
  'error',
  'motion',
  'jump',
  'unscored',
  'sweep',
  'hit',
  'body',
]);
const FROM_SERVER = 1;

/** What the values of each kind of record mean. */
export const POSITION = { x: 0, y: 1, z: 2, heading: 3, teleports: 4, contact: 5 };
export const ERROR = { along: 0, across: 1, z: 2, heading: 3, xy: 4 };
export const JUMP = { x: 0, y: 1, z: 2, extent: 3 };
export const SWEEP = { normal: 3 };
export const HIT = { normal: 0, kind: 3, index: 4 };

/** Reports come about once a second while anything moves; a longer silence is a gap. */
export const LONGEST_JOIN_S = 3;

/**
 * A copy of `column` with room for `length` elements.
 * @template {Float64Array | Float32Array | Uint32Array} T
 * @param {T} column
 * @param {number} length
 * @returns {T}
 */
export function grown(column, length) {
  const larger = new /** @type {any} */ (column.constructor)(length);
  larger.set(column);
  return larger;
}

/** Records of one kind, in time order. */
export class Series {
  constructor() {
    this.length = 0;
    this.times = new Float64Array(0);
    this.rows = new Uint32Array(0);
    this.words = new Uint32Array(0);
    this.values = new Float32Array(0);
  }

  /**
   * @param {DataView} records
   * @param {number} offset
   */
  append(records, offset) {
    if (this.length === this.times.length) this.reserve(2 * this.length + 64);
    const index = this.length++;
    this.times[index] = Math.max(
      records.getFloat64(offset, true),
      index > 0 ? this.times[index - 1] : -Infinity,
    );
    this.rows[index] = records.getUint32(offset + 8, true);
    this.words[index] = records.getUint32(offset + 20, true);
    for (let column = 0; column < VALUE_COUNT; column++) {
      this.values[index * VALUE_COUNT + column] = records.getFloat32(
        offset + 24 + 4 * column,
        true,
      );
    }
  }

  /** @param {number} capacity */
  reserve(capacity) {
    this.times = grown(this.times, capacity);
    this.rows = grown(this.rows, capacity);
    this.words = grown(this.words, capacity);
    this.values = grown(this.values, capacity * VALUE_COUNT);
  }

  /**
   * @param {number} index
   * @param {number} column
   */
  value(index, column) {
    return this.values[index * VALUE_COUNT + column];
  }

  /**
   * The last record at or before `t`, or -1.
   * @param {number} t
   */
  indexAt(t) {
    return countLeading(this.length, (index) => this.times[index] <= t) - 1;
  }

  /**
   * The records inside `span` and one on either side, as a half-open range.
   * @param {Span} span
   */
  around(span) {
    return {
      first: Math.max(0, this.indexAt(span.from)),
      end: Math.min(this.length, this.indexAt(span.to) + 2),
    };
  }
}

/** Positions, which the wire gives within a landblock and the map needs within the world. */
export class Path extends Series {
  constructor() {
    super();
    /** @type {number[]} The indexes that were reached by a teleport. */
    this.breaks = [];
  }

  /**
   * @param {DataView} records
   * @param {number} offset
   */
  append(records, offset) {
    super.append(records, offset);
    if (this.isBreak(this.length - 1)) this.breaks.push(this.length - 1);
  }

  /** @param {number} index */
  east(index) {
    return (this.words[index] >>> 24) * LANDBLOCK_M + this.value(index, POSITION.x);
  }

  /** @param {number} index */
  north(index) {
    return ((this.words[index] >>> 16) & 0xff) * LANDBLOCK_M + this.value(index, POSITION.y);
  }

  /**
   * Whether the way to this position from the one before is known.
   * @param {number} index
   */
  isJoined(index) {
    return this.times[index] - this.times[index - 1] <= LONGEST_JOIN_S && !this.isBreak(index);
  }

  /**
   * Whether the body came to this position by a teleport, or from further away than anything walks
   * between reports.
   * @param {number} index
   */
  isBreak(index) {
    if (index === 0) return false;
    return (
      this.value(index, POSITION.teleports) !== this.value(index - 1, POSITION.teleports) ||
      Math.abs(this.east(index) - this.east(index - 1)) > LANDBLOCK_M ||
      Math.abs(this.north(index) - this.north(index - 1)) > LANDBLOCK_M
    );
  }

  /**
   * The positions that fall within every span, as a half-open range.
   * @param {...Span} spans
   */
  within(...spans) {
    const from = Math.max(...spans.map((span) => span.from));
    return {
      first: countLeading(this.length, (index) => this.times[index] < from),
      end: this.indexAt(Math.min(...spans.map((span) => span.to))) + 1,
    };
  }

  /**
   * The time between the teleports on either side of `t`.
   * @param {number} t
   * @returns {Span}
   */
  stretchAt(t) {
    const passed = countLeading(this.breaks.length, (index) => this.times[this.breaks[index]] <= t);
    return {
      from: passed > 0 ? this.times[this.breaks[passed - 1]] : -Infinity,
      to: passed < this.breaks.length ? this.times[this.breaks[passed] - 1] : Infinity,
    };
  }
}

/** Where each sweep of a prediction ended. They have no teleport sequence. */
class SweepPath extends Path {
  isBreak() {
    return false;
  }
}

function emptySide() {
  return {
    position: new Path(),
    predicted: new Path(),
    error: new Series(),
    motion: new Series(),
    jump: new Series(),
    unscored: new Series(),
    sweep: new SweepPath(),
    hit: new Series(),
    body: new Series(),
  };
}

/** An object as the client told it, and as the server did. */
export class Track {
  /**
   * @param {number[]} ids The source's tracks that make it up, in time order.
   * @param {number} firstRow The first row that the source has as loading begins.
   */
  constructor(ids = [], firstRow = 0) {
    this.client = emptySide();
    this.server = emptySide();
    this.firstRow = firstRow;
    /** Whether it has once had all that the source had. */
    this.isLoaded = ids.length === 0;
    /** For each id, the row to ask the source for next. */
    this.next = new Map(ids.map((id) => [id, 0]));
  }

  /** @param {DataView} records */
  append(records) {
    for (let offset = 0; offset < records.byteLength; offset += RECORD_SIZE) {
      const side = records.getUint16(offset + 18, true) & FROM_SERVER ? this.server : this.client;
      side[RECORD_KINDS[records.getUint16(offset + 16, true)]].append(records, offset);
    }
  }

  /**
   * Whether that side said anything of this object.
   * @param {Side} side
   */
  has(side) {
    const { position, motion, jump } = this[side];
    return position.length + motion.length + jump.length > 0;
  }
}

/**
 * The side to show: the one asked for, unless only the other has anything.
 * @param {{track: Track, side: Side}} state
 * @returns {Side}
 */
export function shownSide({ track, side }) {
  const other = side === 'client' ? 'server' : 'client';
  return !track.has(side) && track.has(other) ? other : side;
}

/**
 * The positions that the camera and the read-outs go by.
 * @param {{track: Track, side: Side}} state
 */
export function shownPath(state) {
  const own = state.track[shownSide(state)].position;
  return own.length > 0 ? own : state.track.server.position;
}

/**
 * The reported paths and their colours, the uppermost last.
 * @param {State} state
 */
export function reportedPaths({ track, peer, side }) {
  return peer
    ? [
        { path: shownPath({ track: peer, side }), tint: 'server' },
        { path: shownPath({ track, side }), tint: 'client' },
      ]
    : [
        { path: track.server.position, tint: 'server' },
        { path: track.client.position, tint: 'client' },
      ];
}
