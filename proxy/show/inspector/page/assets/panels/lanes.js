// The motion slots, the hold key and the jumps as lanes over time, and what each holds at the
// cursor.
import { timeToX } from '../base/canvas.js';
import { sessionSpan } from '../model/choice.js';
import { byId, element, setText } from '../base/dom.js';
import {
  SLOTS,
  chargeEnd,
  describeSlot,
  flightTime,
  holdKey,
  isCharging,
  jumpAt,
  slotState,
  stanceName,
} from '../model/motion.js';
import { formatBrief } from '../base/numbers.js';
import { JUMP, shownSide } from '../model/track.js';

/** Changes closer together than this are drawn as one crowded block. */
const NARROWEST_SEGMENT_PX = 3;
/** How many records of a crowded block are looked at to learn whether the lane is in use there. */
const CROWD_SAMPLES = 16;
/** A letter's usual width in a lane, and the room that a segment's edge takes. */
const LETTER_PX = 6.1;
const SEGMENT_EDGE_PX = 7;

/** @typedef {{left: number, right: number, label: string, crowded: boolean}} Segment */

/**
 * Cuts a lane into segments. The work depends on the lane's width, not on how many records are in
 * view.
 * @param {Series} series
 * @param {(index: number) => string} labelOf Empty while the lane is at rest.
 * @param {(index: number) => number} endOf When a record stops holding.
 * @param {Span} view
 * @param {number} width
 */
function segmentsOf(series, labelOf, endOf, view, width) {
  /** @type {Segment[]} */
  const segments = [];
  const narrowestS = (NARROWEST_SEGMENT_PX / width) * (view.to - view.from);
  const { first, end } = series.around(view);
  for (let index = first; index < end;) {
    const next = Math.max(index + 1, series.indexAt(series.times[index] + narrowestS));
    const labels = new Set();
    for (let at = index; at < next; at += Math.ceil((next - index) / CROWD_SAMPLES)) {
      labels.add(labelOf(at));
    }
    const crowded = labels.size > 1;
    const label = crowded ? '' : labelOf(index);
    const left = Math.max(-2, timeToX(series.times[index], view, width));
    const right = Math.min(width, timeToX(endOf(next - 1), view, width));
    const last = segments[segments.length - 1];
    if (crowded && labelOf(next - 1) !== '' && right - left > 2 * NARROWEST_SEGMENT_PX) {
      segments.push({ left, right, label: labelOf(next - 1), crowded: false });
    } else if (last && last.right >= left && last.label === label && last.crowded === crowded) {
      last.right = right;
    } else if ((crowded || label) && right >= 0 && left <= width) {
      segments.push({ left, right, label, crowded });
    }
    index = next;
  }
  return segments;
}

/**
 * As many of a label's parts as fit whole.
 * @param {string} label
 * @param {number} width
 */
function fittedLabel(label, width) {
  const parts = label.split('  ');
  while (parts.length > 0 && SEGMENT_EDGE_PX + parts.join('  ').length * LETTER_PX > width) {
    parts.pop();
  }
  return parts.join('  ');
}

/**
 * @param {HTMLElement} lane
 * @param {Segment[]} segments
 * @param {number} endPx Where the recording ends. A label may run on past there.
 */
function placeSegments(lane, segments, endPx) {
  while (lane.children.length > segments.length) lane.children[segments.length].remove();
  segments.forEach(({ left, right, label, crowded }, index) => {
    const box = /** @type {HTMLElement} */ (
      lane.children[index] || lane.appendChild(element('div', ''))
    );
    box.className = crowded ? 'segment crowded' : 'segment';
    box.style.left = `${left}px`;
    box.style.width = `${Math.max(2, right - left)}px`;
    box.setAttribute('aria-label', label);
    setText(box, right >= endPx ? label : fittedLabel(label, right - left));
  });
}

/**
 * @param {Series} jumps
 * @param {number} index
 */
function describeJump(jumps, index) {
  const extent = jumps.value(index, JUMP.extent);
  const power = Number.isNaN(extent) ? '' : `${Math.round(extent * 100)}%  `;
  return `Jump  ${power}${formatBrief(jumps.value(index, JUMP.z))} m/s up`;
}

/**
 * @param {State} state
 * @param {Track} track
 * @param {number} session
 * @param {string} prefix Of the lanes' ids.
 */
function drawLanesOf(state, track, session, prefix) {
  const { view, progress, catalog, side } = state;
  const { commands } = catalog;
  const { motion, jump } = track[shownSide({ track, side })];
  const width = byId('lane-forward').clientWidth;
  const end = Math.min(progress.end, sessionSpan(state, session).to);
  const untilNext = (/** @type {number} */ index) =>
    index + 1 < motion.length ? motion.times[index + 1] : end;
  /** @param {(index: number) => string} labelOf */
  const motionSegments = (labelOf) => segmentsOf(motion, labelOf, untilNext, view, width);

  /** @type {(name: string, segments: Segment[]) => void} */
  const place = (name, segments) =>
    placeSegments(byId(`${prefix}-${name}`), segments, timeToX(progress.end, view, width));

  SLOTS.forEach((name, slot) => {
    place(
      name,
      motionSegments((index) => describeSlot(slotState(motion, index, slot, commands))),
    );
  });
  const holdAndStance = (/** @type {number} */ index) =>
    `${holdKey(motion, index, commands)}  ${stanceName(motion, index, commands)}`.trim();
  place('hold', motionSegments(holdAndStance));
  const charge = (/** @type {number} */ index) => (isCharging(motion, index) ? 'Charge' : '');
  const untilRelease = (/** @type {number} */ index) =>
    Math.min(untilNext(index), chargeEnd(jump, motion.times[index]));
  const untilLanding = (/** @type {number} */ index) => jump.times[index] + flightTime(jump, index);
  place('jump', [
    ...segmentsOf(motion, charge, untilRelease, view, width),
    ...segmentsOf(jump, (index) => describeJump(jump, index), untilLanding, view, width),
  ]);
}

/**
 * In a diff each lane has two rows, with A above B.
 * @param {State} state
 */
function drawLanes(state) {
  const { track, peer, session } = state;
  document.body.classList.toggle('diff', Boolean(peer));
  document.body.classList.toggle('of-a', Boolean(peer) && session === 1);
  drawLanesOf(state, track, session, 'lane');
  if (peer) drawLanesOf(state, peer, 3 - session, 'peer');
}

/** @param {State} state */
function showHeld(state) {
  const {
    cursor,
    catalog: { commands },
  } = state;
  const { motion, jump } = state.track[shownSide(state)];
  const index = cursor > sessionSpan(state).to ? -1 : motion.indexAt(cursor);
  const slots = SLOTS.map((_, slot) =>
    index < 0 ? null : slotState(motion, index, slot, commands),
  );
  const hold = index < 0 ? '' : holdKey(motion, index, commands);
  const flying = jumpAt(jump, cursor);
  slots.forEach((held, slot) =>
    setText(byId(`now-${SLOTS[slot]}`), held ? `${held.key} ×${formatBrief(held.speed)}` : ''),
  );
  setText(byId('now-hold'), hold);
  setText(byId('now-jump'), flying < 0 ? '' : `${formatBrief(jump.value(flying, JUMP.z))} m/s`);

  const charging =
    index >= 0 && isCharging(motion, index) && cursor < chargeEnd(jump, motion.times[index]);
  const jumping = flying >= 0 || charging;
  const keys = [
    ...slots.map((held) => (held ? held.key : '')),
    hold,
    jumping ? 'Space' : '',
  ].filter(Boolean);
  for (const cap of byId('keys').querySelectorAll('kbd')) {
    cap.classList.toggle('held', keys.includes(cap.dataset.key || ''));
  }
  byId('keys').setAttribute('aria-label', `Keys held: ${keys.join('+') || 'none'}`);
}

/** @param {Store} store */
export function startLanes(store) {
  // The scrubber lies over the lanes, so it shows their tooltips.
  byId('scrubber').onmousemove = ({ clientX, clientY }) => {
    const under = document
      .elementsFromPoint(clientX, clientY)
      .find((each) => each.matches('.segment'));
    byId('scrubber').title = (under && under.getAttribute('aria-label')) || '';
  };
  store.subscribe(['track', 'peer', 'side', 'view', 'catalog', 'progress', 'layout'], drawLanes);
  store.subscribe(['track', 'side', 'cursor', 'catalog'], showHeld);
  for (const side of /** @type {Side[]} */ (['client', 'server'])) {
    const button = byId(`side-${side}`);
    button.onclick = () => store.set({ side });
    store.subscribe(['track', 'side', 'progress'], (state) => {
      button.setAttribute('aria-pressed', String(shownSide(state) === side));
      button.toggleAttribute('disabled', !state.track.has(side));
    });
  }
}
