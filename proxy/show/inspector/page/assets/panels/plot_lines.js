// Lines over time, thinned to the pixel and drawn on a scale.
import { drawEmpty, themed, timeToX } from '../base/canvas.js';
import { decimalsFor, multiples, roundStep } from '../base/numbers.js';
import { timeTicks } from './time_axis.js';
import { LONGEST_JOIN_S, Path } from '../model/track.js';

export const DOT_SPACING_PX = 4;
const VALUE_SPACING_PX = 26;
const PLOT_PADDING_PX = 9;
const NARROWEST_SCALE_PX = 50;

/** @typedef {{series: Series, column: number, tint: string, dashed?: boolean}} Line */
/** @typedef {{x: number, low: number, high: number, joined: boolean}} Bucket */

/**
 * Reduces a line to its lowest and highest value in each pixel column, so that no spike is lost at
 * any zoom.
 * @param {Line} line
 * @param {Span} view
 * @param {number} width
 * @param {Span} part Of the view.
 */
export function thin({ series, column }, view, width, part = view) {
  /** @type {Bucket[]} */
  const buckets = [];
  const pixelS = (view.to - view.from) / width;
  const { first, end } = series.around(part);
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
 * Draws at least two marks of a scale, from one pixel column to another.
 * @param {Surface} surface
 * @param {Span} columns
 * @param {Span} range
 * @param {(value: number) => number} toY
 */
function drawScale({ pen, height }, { from, to }, range, toY) {
  const size = range.to - range.from;
  let step = roundStep((size * VALUE_SPACING_PX) / Math.max(height, 1));
  while (step > size / 8 && multiples(range.from, range.to, step).length < 2) {
    step = roundStep(step / 2.6);
  }
  for (const value of multiples(range.from, range.to, step)) {
    pen.fillStyle = themed('grid');
    pen.fillRect(from, Math.round(toY(value)), to - from, 1);
    pen.fillStyle = themed('muted');
    pen.fillText(`${value.toFixed(decimalsFor(step))} m`, from + 7, Math.max(10, toY(value) - 3));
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
 * Draws one stretch of a plot on a scale of its own, and tells whether it had anything. A line that
 * crosses the view's edge counts, though one of its ends lies outside.
 * @param {Surface} surface
 * @param {Line[]} lines
 * @param {{view: Span, stretch: Span, leastSpan: number}} frame
 */
function drawStretch(surface, lines, { view, stretch, leastSpan }) {
  const { width, height } = surface;
  const part = { from: Math.max(view.from, stretch.from), to: Math.min(view.to, stretch.to) };
  const [left, right] = [stretch.from, stretch.to].map((t) => timeToX(t, view, width));
  const thinned = lines.map((line) =>
    thin(line, view, width, part)
      .filter(({ x }) => x >= left && x < right)
      .filter(({ x, joined }, index, all) =>
        x < 0 ? all[index + 1] && all[index + 1].joined : x <= width || (joined && index > 0),
      ),
  );
  const shown = thinned.flat();
  if (shown.length === 0) return false;
  const low = Math.min(...shown.map((bucket) => bucket.low));
  const high = Math.max(...shown.map((bucket) => bucket.high));
  const padding = Math.max(0, leastSpan - (high - low)) / 2;
  const range = { from: low - padding, to: high + padding };
  const toY = (/** @type {number} */ value) =>
    height - PLOT_PADDING_PX - timeToX(value, range, height - 2 * PLOT_PADDING_PX);
  const columns = { from: Math.max(0, left), to: Math.min(width, right) };
  if (columns.to - columns.from >= NARROWEST_SCALE_PX) drawScale(surface, columns, range, toY);
  lines.forEach((line, index) => drawPlotLine(surface, line, thinned[index], toY));
  return true;
}

/**
 * @param {Surface} surface
 * @param {Line[]} lines
 * @param {{view: Span, cuts: number[], leastSpan: number}} frame Each cut starts a new scale.
 * @param {string} whyEmpty
 */
export function drawPlot(surface, lines, { view, cuts, leastSpan }, whyEmpty) {
  surface.pen.fillStyle = themed('grid');
  for (const t of timeTicks(view, surface.width).times) {
    surface.pen.fillRect(Math.round(timeToX(t, view, surface.width)), 0, 1, surface.height);
  }
  const drawn = [-Infinity, ...cuts].map((from, index) => {
    const stretch = { from, to: index < cuts.length ? cuts[index] : Infinity };
    return drawStretch(surface, lines, { view, stretch, leastSpan });
  });
  if (!drawn.includes(true)) drawEmpty(surface, whyEmpty);
}
