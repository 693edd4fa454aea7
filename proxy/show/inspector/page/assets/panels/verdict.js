// The causes, worst first, and what was and was not checked.
import { causesOf } from '../model/causes.js';
import { chosenFinding } from '../model/choice.js';
import { actionButton, byId, copyLine, element, setText } from '../base/dom.js';
import { counted, formatCount } from '../base/numbers.js';

const MOST_LISTED_CAUSES = 300;

/**
 * The field at fault, with what was sent beside what was expected.
 * @param {Finding} finding
 * @param {Progress} progress
 */
function mismatchTable({ field, sent, expected }, { sides }) {
  const [theirs, ours] = sides.length > 0 ? ['B', 'A'] : ['sent', 'expected'];
  /** @type {(tone: string, label: string, value: string) => HTMLElement} */
  const cell = (tone, label, value) =>
    element('div', tone, element('small', '', label), element('code', '', value || 'absent'));
  return element(
    'div',
    'mismatch',
    element('code', 'name', field),
    cell('sent', theirs, sent),
    cell('expected', ours, expected),
  );
}

/**
 * @param {Finding[]} cause
 * @param {Finding} shown
 * @param {Pilot} pilot
 */
function occurrenceStepper(cause, shown, pilot) {
  return element(
    'span',
    'stepper',
    actionButton('‹', 'The previous time', () => pilot.stepFinding(-1, cause)),
    `${formatCount(cause.indexOf(shown) + 1)} of ${formatCount(cause.length)}`,
    actionButton('›', 'The next time', () => pilot.stepFinding(1, cause)),
  );
}

/**
 * @param {Finding[]} cause
 * @param {State} state
 * @param {Pilot} pilot
 */
function causeCard(cause, state, pilot) {
  const chosen = cause.find(({ row }) => row === state.findingRow);
  const shown = chosen || cause[0];
  const card = element(
    'div',
    'finding',
    element(
      'div',
      'top',
      element('span', `badge ${shown.severity}`, shown.severity),
      element('b', '', shown.kind),
      element('span', 'times', cause.length > 1 ? `×${formatCount(cause.length)}` : ''),
    ),
    element(
      'div',
      'facts',
      element('span', 'blame', shown.blame && `blame: ${shown.blame}`),
      chosen && cause.length > 1 ? occurrenceStepper(cause, chosen, pilot) : '',
      element('time', '', `${shown.t.toFixed(2)} s`),
    ),
    shown.sent || shown.expected ? mismatchTable(shown, state.progress) : '',
    element('p', '', shown.summary),
    chosen && chosen.teleloc ? copyLine(chosen.teleloc) : '',
  );
  card.setAttribute('role', 'option');
  card.setAttribute('aria-selected', String(Boolean(chosen)));
  card.onclick = () => String(getSelection()) || pilot.visitFinding(shown);
  return card;
}

/** @param {State} state */
function whyNoCause({ progress, checks }) {
  if (!progress.finished) return 'No findings so far.';
  if (progress.sides.length > 0) return 'No differences.';
  const isAnyChecked = checks.some((line) => line.type === 'check' && line.checked > 0);
  return checks.length > 0 && !isAnyChecked ? 'Nothing could be checked.' : 'No findings.';
}

/**
 * @param {State} state
 * @param {Pilot} pilot
 */
function showCauses(state, pilot) {
  const causes = causesOf(state);
  const faults = causes.filter(([first]) => first.severity === 'fault').length;
  const tally = `${counted(faults, 'fault')}, ${counted(causes.length - faults, 'note')}`;
  const rest = causes.length - MOST_LISTED_CAUSES;
  const last =
    causes.length === 0 ? whyNoCause(state) : rest > 0 && `${counted(rest, 'more cause')}.`;
  setText(byId('finding-count'), causes.length > 0 ? tally : '');
  byId('causes').replaceChildren(
    ...causes.slice(0, MOST_LISTED_CAUSES).map((cause) => causeCard(cause, state, pilot)),
    last ? element('p', 'empty', last) : '',
  );
}

/**
 * Adds up the checks of several captures.
 * @param {State} state
 */
function showChecks({ checks, progress }) {
  /** @type {Map<string, {checked: number, reasons: Map<string, number>}>} */
  const topics = new Map();
  const remarks = [];
  let [checked, unchecked] = [0, 0];
  for (const line of checks) {
    if (line.type === 'remark') remarks.push(...line.summary.trim().split('\n'));
    if (line.type !== 'check' || line.checked + line.unchecked === 0) continue;
    const topic = topics.get(line.topic) || { checked: 0, reasons: new Map() };
    topics.set(line.topic, topic);
    topic.checked += line.checked;
    [checked, unchecked] = [checked + line.checked, unchecked + line.unchecked];
    for (const { reason, count } of line.reasons) {
      topic.reasons.set(reason, count + (topic.reasons.get(reason) || 0));
    }
  }
  const lines = [...topics].flatMap(([name, topic]) => [
    element('div', '', element('b', '', name), formatCount(topic.checked)),
    ...[...topic.reasons].map(([why, count]) =>
      element('p', '', `not ${formatCount(count)}: ${why}`),
    ),
  ]);
  const isDiff = progress.sides.length > 0;
  const counts = `${formatCount(checked)} checked, ${formatCount(unchecked)} could not be`;
  const headline = isDiff ? 'What was compared' : counts;
  byId('checks').toggleAttribute('open', isDiff);
  byId('checks').hidden = checks.length === 0;
  byId('checks').replaceChildren(
    element('summary', '', headline),
    ...lines,
    ...remarks.map((remark) => element('p', '', remark)),
  );
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startVerdict(store, pilot) {
  store.subscribe(['findings', 'findingRow', 'checks'], (state) => showCauses(state, pilot));
  store.subscribe(['checks'], showChecks);
  store.subscribe(['findingRow'], (state) => {
    const card = chosenFinding(state) && byId('causes').querySelector('[aria-selected="true"]');
    if (card) card.scrollIntoView({ block: 'nearest' });
  });
  showCauses(store.state, pilot);
}
