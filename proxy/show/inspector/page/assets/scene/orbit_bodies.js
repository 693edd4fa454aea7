// Where the reported and the predicted body are at any moment, in the world's metres.
import { HIT, JUMP, POSITION, SWEEP } from '../model/track.js';

/** sweep_shape_kind in physics/collision/sweep.h. */
const SWEEP_SHAPES = [
  '',
  'terrain',
  'cell',
  'building',
  'bsp',
  'cylinder',
  'sphere',
  'ledge',
  'deep sea',
  'void',
];
/** A human's spheres (each centre's height, and its radius), until a sweep gives the body's. */
const HUMAN_SPHERES = [0.475, 0.48, 1.35, 0.48];
/** A prediction is shown for this long after it has come to rest. */
const PREDICTION_HOLD_S = 1;

/**
 * @param {Path} path
 * @param {number} index
 * @returns {Point}
 */
export function pointOf(path, index) {
  return { x: path.east(index), y: path.north(index), z: path.value(index, POSITION.z) };
}

/**
 * The part of the way from a report to the next that is spent in a jump, or null.
 * @param {Path} path
 * @param {Series} jumps
 * @param {number} index
 * @returns {Span | null}
 */
export function flightAfter(path, jumps, index) {
  const [from, to] = [path.times[index], path.times[index + 1]];
  const jump = jumps.indexAt(to - 1e-6);
  if (jump < 0) return null;
  const [launch, up] = [jumps.times[jump], jumps.value(jump, JUMP.z)];
  const floor = path.value(Math.max(0, path.indexAt(launch)), POSITION.z);
  const rise = path.value(index + 1, POSITION.z) - floor;
  const landing =
    launch + (up + Math.sqrt(Math.max(0, up * up - 2 * GRAVITY_M_S2 * rise))) / GRAVITY_M_S2;
  const hasLanded = from > launch + 0.1 && path.value(index, POSITION.contact) === 1;
  return landing > from && !hasLanded
    ? { from: Math.max(from, launch), to: Math.min(to, landing) }
    : null;
}

/**
 * Between two reports the body is taken to go straight, and in a jump to follow gravity.
 * @param {Path} path
 * @param {Series} jumps
 * @param {number} t
 * @returns {Point}
 */
export function reportedAt(path, jumps, t) {
  const index = Math.max(0, path.indexAt(t));
  const start = pointOf(path, index);
  if (t < path.times[index] || index + 1 >= path.length || !path.isJoined(index + 1)) return start;
  const [end, flight] = [pointOf(path, index + 1), flightAfter(path, jumps, index)];
  const whole = { from: path.times[index], to: path.times[index + 1] };
  const share = (/** @type {Span} */ { from, to }) =>
    Math.min(1, Math.max(0, (t - from) / (to - from))) || 0;
  const arc = flight ? Math.max(0, (GRAVITY_M_S2 / 2) * (t - flight.from) * (flight.to - t)) : 0;
  return {
    x: start.x + (end.x - start.x) * share(whole),
    y: start.y + (end.y - start.y) * share(whole),
    z: start.z + (end.z - start.z) * share(flight || whole) + arc,
  };
}

/**
 * @param {Series} series
 * @param {number} index
 * @param {number} column
 * @returns {Point}
 */
function vectorOf(series, index, column) {
  const [x, y, z] = [0, 1, 2].map((axis) => series.value(index, column + axis));
  return { x, y, z };
}

/**
 * What a sweep met: the normal and the name of its shape. Null if it met nothing.
 * @param {TrackSide} side
 * @param {number} index Of the sweep.
 */
export function hitOf({ sweep, hit }, index) {
  const found = hit.indexAt(sweep.times[index]);
  if (found < 0 || hit.times[found] !== sweep.times[index]) return null;
  // A sweep that presses on against the normal of the one before names no shape of its own.
  let named = found;
  while (named > 0 && hit.value(named, HIT.kind) === 0) named--;
  const shape = SWEEP_SHAPES[hit.value(named, HIT.kind)];
  return { normal: vectorOf(hit, found, HIT.normal), shape, id: hit.words[named] };
}

/**
 * The prediction at a moment, with the contacts of its sweep; or null if there is none.
 * @param {TrackSide} side
 * @param {number} t
 */
export function predictedAt(side, t) {
  const { sweep, predicted } = side;
  const [swept, sample] = [sweep.indexAt(t), predicted.indexAt(t)];
  // A body at rest makes no sweeps, and then only its sample says where it is.
  const isSampleLater =
    sample >= 0 && swept >= 0 && sweep.times[swept] <= predicted.times[sample - 1];
  const last = Math.max(
    swept < 0 ? -Infinity : sweep.times[swept],
    predicted.times[sample] || -Infinity,
  );
  if (t - last > PREDICTION_HOLD_S) return null;
  if (isSampleLater || swept < 0) {
    return { place: pointOf(predicted, sample), ground: null, hit: null };
  }
  const ground = vectorOf(sweep, swept, SWEEP.normal);
  return {
    place: pointOf(sweep, swept),
    ground: ground.z > 0 ? ground : null,
    hit: hitOf(side, swept),
  };
}

/**
 * The height and the radius of each of the body's spheres.
 * @param {TrackSide} side
 * @param {number} t
 */
export function spheresAt({ body }, t) {
  const index = Math.max(0, body.indexAt(t));
  const values = HUMAN_SPHERES.map((usual, at) =>
    body.length > 0 ? body.value(index, at) : usual,
  );
  return [values.slice(0, 2), values.slice(2)];
}
