// Height and prediction error on the lanes' time axis.
import { clearedSurface, drawEmpty, themed, timeToX } from '../base/canvas.js';
import { byId, setText } from '../base/dom.js';
import { decimalsFor, multiples, roundStep } from '../base/numbers.js';
import { timeTicks } from './time_axis.js';
import { ERROR, POSITION, Path, shownSide } from '../model/track.js';

/** The least that a plot spans, so that rounding noise does not look like a mountain. */
const LEAST_HEIGHT_SPAN_M = 1;
const LEAST_ERROR_SPAN_M = 0.2;
/**
 * Reports come about once a second while anything moves; a longer silence is not bridged by a line.
 */
export const LONGEST_JOIN_S = 3;
const DOT_SPACING_PX = 4;
const VALUE_SPACING_PX = 26;
const PLOT_PADDING_PX = 9;

/** @typedef {{series: Series, column: number, tint: string, dashed?: boolean}} Line */
/** @typedef {{x: number, low: number, high: number, joined: boolean}} Bucket */

/**
 * Reduces a line to its lowest and highest value in each pixel column, so that no spike is lost at
 * any zoom.
 * @param {Line} line
 * @param {Span} view
 * @param {number} width
 */
function thin({ series, column }, view, width) {
  /** @type {Bucket[]} */
  const buckets = [];
  const pixelS = (view.to - view.from) / width;
  const { first, end } = series.around(view);
  for (let index = first; index < end;) {
    const t = series.times[index];
    const isSoon = index > first && t - series.times[index - 1] <= Math.max(LONGEST_JOIN_S, pixelS);
    const joined = isSoon && !(series instanceof Path && series.isBreak(index));
    let [low, high] = [Infinity, -Infinity];
    do {
      const value = series.value(index++, column);
      if (value < low) low = value;
      if (value > high) high = value;
    } while (index < end && series.times[index] < t + pixelS);
    if (Number.isFinite(high - low)) {
      buckets.push({ x: timeToX(t, view, width), low, high, joined });
    }
  }
  return buckets;
}

/**
 * @param {Surface} surface
 * @param {Span} view
 * @param {Span} range
 * @param {(value: number) => number} toY
 */
function drawPlotGrid({ pen, width, height }, view, range, toY) {
  const step = roundStep(((range.to - range.from) * VALUE_SPACING_PX) / Math.max(height, 1));
  const values = multiples(range.from, range.to, step);
  pen.fillStyle = themed('grid');
  for (const t of timeTicks(view, width).times) {
    pen.fillRect(Math.round(timeToX(t, view, width)), 0, 1, height);
  }
  for (const value of values) pen.fillRect(0, Math.round(toY(value)), width, 1);
  pen.fillStyle = themed('muted');
  for (const value of values) {
    pen.fillText(`${value.toFixed(decimalsFor(step))} m`, 5, Math.max(10, toY(value) - 3));
  }
}

/**
 * @param {Surface} surface
 * @param {Line} line
 * @param {Bucket[]} buckets
 * @param {(value: number) => number} toY
 */
function drawPlotLine({ pen, width }, line, buckets, toY) {
  const sparse = buckets.length * DOT_SPACING_PX < width;
  pen.strokeStyle = pen.fillStyle = themed(line.tint);
  pen.lineWidth = sparse ? 1.5 : 1;
  pen.setLineDash(line.dashed && sparse ? [4, 3] : []);
  pen.beginPath();
  for (const { x, low, high, joined } of buckets) {
    if (joined) pen.lineTo(x, toY(low));
    else pen.moveTo(x, toY(low));
    if (high > low) pen.lineTo(x, toY(high));
  }
  pen.stroke();
  for (const { x, high, joined } of buckets) {
    if (sparse || !joined) pen.fillRect(x - 1.5, toY(high) - 1.5, 3, 3);
  }
}

/**
 * @param {Surface} surface
 * @param {Line[]} lines
 * @param {Span} view
 * @param {number} leastSpan
 * @param {string} whyEmpty
 */
function drawPlot(surface, lines, view, leastSpan, whyEmpty) {
  const thinned = lines.map((line) => thin(line, view, surface.width));
  const shown = thinned.flat().filter(({ x }) => x >= 0 && x <= surface.width);
  if (shown.length === 0) return drawEmpty(surface, whyEmpty);
  const low = Math.min(...shown.map((bucket) => bucket.low));
  const high = Math.max(...shown.map((bucket) => bucket.high));
  const padding = Math.max(0, leastSpan - (high - low)) / 2;
  const range = { from: low - padding, to: high + padding };
  const toY = (/** @type {number} */ value) =>
    surface.height - PLOT_PADDING_PX - timeToX(value, range, surface.height - 2 * PLOT_PADDING_PX);
  drawPlotGrid(surface, view, range, toY);
  lines.forEach((line, index) => drawPlotLine(surface, line, thinned[index], toY));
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

/** @param {State} state */
function drawPlots(state) {
  const { track, view, progress } = state;
  const { predicted, error, unscored } = track[shownSide(state)];
  const heights = [
    { series: track.server.position, column: POSITION.z, tint: 'server' },
    { series: predicted, column: POSITION.z, tint: 'predicted', dashed: true },
    { series: track.client.position, column: POSITION.z, tint: 'client' },
  ];
  const errors = [
    { series: error, column: ERROR.z, tint: 'up' },
    { series: error, column: ERROR.along, tint: 'along' },
    { series: error, column: ERROR.across, tint: 'across' },
  ];
  const [upper, lower] = ['plot-height', 'plot-error'].map((id) => clearedSurface(byId(id)));
  drawPlot(upper, heights, view, LEAST_HEIGHT_SPAN_M, 'No position was reported in this stretch');
  const isWaiting = progress.comparing && progress.compared < view.to;
  drawPlot(
    lower,
    errors,
    view,
    LEAST_ERROR_SPAN_M,
    isWaiting ? 'Not compared yet' : 'Nothing was scored in this stretch',
  );
  drawUnscored(lower, unscored, view);
}

/**
 * @param {string} id
 * @param {Series} series
 * @param {number} column
 * @param {number} t
 */
function showMetres(id, series, column, t) {
  const index = series.indexAt(t);
  setText(byId(id), index < 0 ? '' : `${series.value(index, column).toFixed(3)} m`);
}

/** @param {Store} store */
export function startPlots(store) {
  store.subscribe(['track', 'side', 'view', 'progress', 'theme', 'layout'], drawPlots);
  store.subscribe(['track', 'side', 'cursor'], (state) => {
    const { position, error } = state.track[shownSide(state)];
    showMetres('now-height', position, POSITION.z, state.cursor);
    showMetres('now-error', error, ERROR.xy, state.cursor);
  });
}
