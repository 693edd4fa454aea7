// The teleports, take-offs and landings of the shown object.
import { POSITION, shownPath, shownSide } from './track.js';

/** A report that is sent with a jump, within this long, still says that the body stands. */
const LAUNCH_REPORT_S = 0.1;

/** @typedef {{t: number, row: number, kind: 'teleport' | 'take-off' | 'landing'}} Landmark */

/** @type {WeakMap<Path, {size: number, all: Landmark[]}>} */
const knownLandmarks = new WeakMap();

/**
 * @param {Path} path
 * @param {Series} jumps
 */
function findLandmarks(path, jumps) {
  /** @type {Landmark[]} */
  const all = [];
  let [jump, leftAt] = [0, NaN];
  const addJumpsUntil = (/** @type {number} */ t) => {
    for (; jump < jumps.length && jumps.times[jump] <= t; jump++) {
      leftAt = jumps.times[jump];
      all.push({ t: leftAt, row: jumps.rows[jump], kind: 'take-off' });
    }
  };
  for (let index = 0; index < path.length; index++) {
    const [t, row] = [path.times[index], path.rows[index]];
    const contact = path.value(index, POSITION.contact);
    addJumpsUntil(t);
    if (path.isBreak(index)) {
      all.push({ t, row, kind: 'teleport' });
      leftAt = NaN;
    } else if (contact === 1 && t > leftAt + LAUNCH_REPORT_S) {
      all.push({ t, row, kind: 'landing' });
      leftAt = NaN;
    } else if (contact === 0 && Number.isNaN(leftAt) && index > 0) {
      all.push({ t, row, kind: 'take-off' });
      leftAt = t;
    }
  }
  addJumpsUntil(Infinity);
  return all;
}

/**
 * In order of time.
 * @param {State} state
 */
export function landmarksOf(state) {
  const [path, { jump }] = [shownPath(state), state.track[shownSide(state)]];
  const size = path.length + jump.length;
  let known = knownLandmarks.get(path);
  if (!known || known.size !== size) {
    knownLandmarks.set(path, (known = { size, all: findLandmarks(path, jump) }));
  }
  return known.all;
}
