// Height and prediction error on the lanes' time axis.
import { clearedSurface, themed, timeToX } from '../base/canvas.js';
import { byId, setText } from '../base/dom.js';
import { landmarksOf } from '../model/landmarks.js';
import { DOT_SPACING_PX, drawPlot, thin } from './plot_lines.js';
import { whyUnloaded } from '../model/store.js';
import { ERROR, POSITION, reportedPaths, shownPath, shownSide } from '../model/track.js';

/** The least that a plot spans, so that rounding noise does not look like a mountain. */
const LEAST_HEIGHT_SPAN_M = 1;
const LEAST_ERROR_SPAN_M = 0.2;
/** With more teleports than this in view, the heights share one scale. */
const MOST_SCALED_STRETCHES = 100;
const LANDMARK_SHAPES = {
  'take-off': 'M0 1L4 8H-4Z',
  landing: 'M0 8L4 1H-4Z',
  teleport: 'M0 0L4.5 4.5L0 9L-4.5 4.5Z',
};

/**
 * @param {Surface} surface
 * @param {State} state
 */
function drawLandmarks({ pen, width, height }, state) {
  let last = -Infinity;
  for (const { t, kind } of landmarksOf(state)) {
    const x = Math.round(timeToX(t, state.view, width));
    if (x < 0 || x > width || (x - last < DOT_SPACING_PX && kind !== 'teleport')) continue;
    pen.fillStyle = themed(kind === 'teleport' ? 'turn' : 'jump');
    pen.save();
    pen.translate((last = x), 1);
    pen.fill(new Path2D(LANDMARK_SHAPES[kind]));
    if (kind === 'teleport') pen.fillRect(-0.5, 0, 1, height);
    pen.restore();
  }
}

/**
 * Marks the reports that could not be predicted, along the foot of a plot.
 * @param {Surface} surface
 * @param {Series} unscored
 * @param {Span} view
 */
function drawUnscored({ pen, width, height }, unscored, view) {
  pen.fillStyle = themed('muted');
  for (const { x } of thin({ series: unscored, column: 0, tint: '' }, view, width)) {
    pen.fillRect(x - 1, height - 5, 2, 5);
  }
}

/**
 * In a diff, the errors are B less A, whichever side is shown.
 * @param {State} state
 */
function errorsOf(state) {
  const { track, peer, session } = state;
  return peer ? (session === 1 ? peer : track).client.error : track[shownSide(state)].error;
}

/** @param {State} state */
function drawPlots(state) {
  const { track, view, progress } = state;
  const { predicted, unscored } = track[shownSide(state)];
  const error = errorsOf(state);
  const [lower, upper] = reportedPaths(state).map(({ path, tint }) => ({
    series: path,
    column: POSITION.z,
    tint,
  }));
  const expected = { series: predicted, column: POSITION.z, tint: 'predicted', dashed: true };
  const errors = [
    { series: error, column: ERROR.z, tint: 'up' },
    { series: error, column: ERROR.along, tint: 'along' },
    { series: error, column: ERROR.across, tint: 'across' },
  ];
  const [heights, misses] = ['plot-height', 'plot-error'].map((id) => clearedSurface(byId(id)));
  const path = shownPath(state);
  const teleports = path.breaks
    .map((index) => path.times[index])
    .filter((t) => t > view.from && t <= view.to);
  const cuts = teleports.length <= MOST_SCALED_STRETCHES ? teleports : [];
  const frame = { view, cuts, leastSpan: LEAST_HEIGHT_SPAN_M };
  const why = (/** @type {string} */ usual) => whyUnloaded(state) || `${usual} in this stretch`;
  drawPlot(heights, [lower, expected, upper], frame, why('No position was reported'));
  drawLandmarks(heights, state);
  const isWaiting = progress.comparing && progress.compared < view.to;
  const whyNone = isWaiting ? 'Not compared yet' : why('Nothing was scored');
  drawPlot(misses, errors, { view, cuts: [], leastSpan: LEAST_ERROR_SPAN_M }, whyNone);
  drawUnscored(misses, unscored, view);
}

/** @param {State} state */
function showReadings(state) {
  const { cursor, progress } = state;
  const [path, error] = [shownPath(state), errorsOf(state)];
  const { unscored } = state.track[shownSide(state)];
  const [report, sample] = [path.indexAt(cursor), error.indexAt(cursor)];
  const skipped = unscored.indexAt(cursor);
  const isScored = sample >= 0 && !(unscored.rows[skipped] > error.rows[sample]);
  const isDue = progress.comparing && progress.compared < cursor;
  const metres = (/** @type {number} */ value) => `${value.toFixed(3)} m`;
  setText(byId('now-height'), report < 0 ? '' : metres(path.value(report, POSITION.z)));
  setText(
    byId('now-error'),
    isDue || report < 0 ? '' : isScored ? metres(error.value(sample, ERROR.xy)) : 'not scored',
  );
}

/** @param {Store} store */
export function startPlots(store) {
  store.subscribe(['track', 'peer', 'side', 'view', 'progress', 'theme', 'layout'], drawPlots);
  store.subscribe(['track', 'side', 'cursor', 'progress'], showReadings);
}
