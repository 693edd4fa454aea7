// The overview strip, the ruler, the flags and the cursor, with the gestures that move them.
import { clearedSurface, themed, timeToX } from '../base/canvas.js';
import { chosenFinding } from '../model/choice.js';
import {
  WHEEL_DOUBLING_PX,
  byId,
  element,
  onDrag,
  printable,
  setText,
  wheelPixels,
} from '../base/dom.js';
import { clamp, decimalsFor, formatDuration, multiples, roundStep } from '../base/numbers.js';

const TICK_SPACING_PX = 80;
/** Flags closer than this are drawn as one. */
const FLAG_SPACING_PX = 12;
/** With more flags than this in view, their lines would hide the lanes and plots. */
const MOST_FLAG_LINES = 20;

/**
 * The round times in view, and the step between them.
 * @param {Span} view
 * @param {number} width
 */
export function timeTicks(view, width) {
  const step = roundStep(((view.to - view.from) * TICK_SPACING_PX) / Math.max(width, 1));
  return { step, times: multiples(view.from, view.to, step) };
}

/** @param {State} state */
function drawRuler({ view }) {
  const { pen, width, height } = clearedSurface(byId('ruler'));
  const { step, times } = timeTicks(view, width);
  const [line, muted] = [themed('line'), themed('muted')];
  for (const t of times) {
    const x = Math.round(timeToX(t, view, width));
    pen.fillStyle = line;
    pen.fillRect(x, 4, 1, height);
    pen.fillStyle = muted;
    pen.fillText(`${t.toFixed(decimalsFor(step))} s`, x + 5, 13);
  }
}

/**
 * The findings of the shown session, then the markers.
 * @param {State} state
 * @returns {{t: number, tone: string, text: string, finding?: Finding}[]}
 */
function flagsOf({ findings, markers, session, peer }) {
  const own = [...findings.values()].filter((finding) => peer || finding.session === session);
  return [
    ...own.map((finding) => ({
      t: finding.t,
      tone: finding.severity,
      text: finding.kind,
      finding,
    })),
    ...markers.map((marker) => ({ t: marker.t, tone: 'mark', text: marker.note })),
  ];
}

/**
 * Draws how often the object reported across the whole recording, and where the flags are.
 * @param {State} state
 * @param {Span} whole
 */
function drawOverview(state, whole) {
  const { pen, width, height } = clearedSurface(byId('overview'));
  const { client, server } = state.track;
  const barPx = 3;
  const reportsBy = (/** @type {number} */ x) => {
    const t = whole.from + (x / width) * (whole.to - whole.from);
    return client.position.indexAt(t) + server.position.indexAt(t);
  };
  const bars = Array.from(
    { length: Math.ceil(width / barPx) },
    (_, bar) => reportsBy((bar + 1) * barPx) - reportsBy(bar * barPx),
  );
  const most = Math.max(1, ...bars);
  pen.fillStyle = themed('muted');
  pen.globalAlpha = 0.45;
  bars.forEach((count, bar) =>
    pen.fillRect(bar * barPx, height, barPx - 1, -Math.sqrt(count / most) * (height - 10)),
  );
  pen.globalAlpha = 1;
  const tints = new Map([
    ['fault', themed('fault')],
    ['note', themed('note')],
    ['mark', themed('marker')],
  ]);
  for (const flag of flagsOf(state)) {
    pen.fillStyle = tints.get(flag.tone) || '';
    pen.fillRect(Math.round(timeToX(flag.t, whole, width)) - 1, 1, 3, 7);
  }
  setText(byId('duration'), formatDuration(state.progress.end - state.progress.start));
}

/**
 * @param {State} state
 * @param {Pilot} pilot
 */
function placeFlags(state, pilot) {
  const width = byId('scrubber').clientWidth;
  /** @type {Map<number, ReturnType<typeof flagsOf>[0]>} */
  const slots = new Map();
  for (const flag of flagsOf(state)) {
    const x = timeToX(flag.t, state.view, width);
    const slot = Math.round(x / FLAG_SPACING_PX);
    const held = slots.get(slot);
    const wins = !held || (held.tone === 'note' && flag.tone !== 'note');
    if (x >= 0 && x <= width && wins) slots.set(slot, flag);
  }
  const holder = byId('flags');
  holder.classList.toggle('crowded', slots.size > MOST_FLAG_LINES);
  while (holder.children.length > slots.size) holder.children[slots.size].remove();
  [...slots.values()].forEach((flag, index) => {
    const made = /** @type {HTMLElement} */ (
      holder.children[index] || holder.appendChild(element('div', ''))
    );
    made.className = `flag ${flag.tone}`;
    made.style.left = `${timeToX(flag.t, state.view, width)}px`;
    made.title = printable(flag.text);
    made.onpointerdown = (event) => {
      event.stopPropagation();
      if (flag.finding) pilot.visitFinding(flag.finding);
      else pilot.visitMarker({ t: flag.t, note: flag.text });
    };
  });
}

/** @param {State} state */
function shadeEpisode(state) {
  const [shade, finding] = [byId('episode'), chosenFinding(state)];
  shade.hidden = !finding;
  if (!finding) return;
  const [left, right] = [finding.since, finding.t].map((t) =>
    clamp(timeToX(t, state.view, 100), 0, 100),
  );
  shade.className = finding.severity;
  Object.assign(shade.style, { left: `${left}%`, width: `${right - left}%` });
}

/**
 * The time under the pointer, on an element that spans `span`.
 * @param {MouseEvent} event
 * @param {HTMLElement} area
 * @param {Span} span
 */
function timeUnder(event, area, span) {
  const box = area.getBoundingClientRect();
  return span.from + clamp((event.clientX - box.left) / box.width, 0, 1) * (span.to - span.from);
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
function bindTimeGestures({ state }, pilot) {
  const [scrubber, overview] = [byId('scrubber'), byId('overview')];
  onDrag(scrubber, (event) => pilot.seek(timeUnder(event, scrubber, state.view)));
  onDrag(overview, (event) => {
    const t = timeUnder(event, overview, pilot.bounds);
    pilot.panTo(t - pilot.width / 2);
    pilot.seek(t);
  });
  scrubber.addEventListener(
    'wheel',
    (event) => {
      const { x, y } = wheelPixels(event);
      event.preventDefault();
      if (event.shiftKey || Math.abs(x) > Math.abs(y)) {
        pilot.panTo(state.view.from + ((x || y) / scrubber.clientWidth) * pilot.width);
      } else {
        pilot.zoom(2 ** (y / WHEEL_DOUBLING_PX), timeUnder(event, scrubber, state.view));
      }
    },
    { passive: false },
  );
  byId('zoom-in').onclick = () => pilot.zoom(0.5);
  byId('zoom-out').onclick = () => pilot.zoom(2);
  byId('zoom-all').onclick = () => pilot.showAll();
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startTimeAxis(store, pilot) {
  bindTimeGestures(store, pilot);
  store.subscribe(['view', 'theme', 'layout'], drawRuler);
  store.subscribe(
    ['progress', 'track', 'findings', 'markers', 'session', 'theme', 'layout'],
    (state) => drawOverview(state, pilot.bounds),
  );
  store.subscribe(['view', 'findings', 'markers', 'session', 'peer', 'layout'], (state) =>
    placeFlags(state, pilot),
  );
  store.subscribe(['view', 'findingRow', 'findings'], shadeEpisode);
  store.subscribe(['view', 'cursor', 'progress'], ({ view, cursor }) => {
    const [left, right] = [view.from, view.to].map((t) => timeToX(t, pilot.bounds, 100));
    Object.assign(byId('brush').style, { left: `${left}%`, width: `${right - left}%` });
    byId('cursor').style.left = `${timeToX(cursor, view, 100)}%`;
  });
}
