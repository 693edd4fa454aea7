// The lists of findings and markers, and the form that adds a marker.
import { byId, controlById, element, printable, setText } from '../base/dom.js';
import { formatCount } from '../base/numbers.js';
import { VirtualList } from '../base/virtual_list.js';

const FINDING_HEIGHT_PX = 84;

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {HTMLElement} line
 * @param {Finding} finding
 * @param {boolean} selected
 */
function fillFinding(line, finding, selected) {
  line.setAttribute('aria-selected', String(selected));
  if (line.dataset.row === String(finding.row)) return;
  line.dataset.row = String(finding.row);
  line.className = 'finding';
  line.title = printable(finding.summary);
  line.replaceChildren(
    element(
      'div',
      'top',
      element('span', `badge ${finding.severity}`, finding.severity),
      element('b', '', finding.kind),
      element('time', '', `${finding.t.toFixed(2)} s`),
    ),
    element('p', '', finding.summary),
  );
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startFindings(store, pilot) {
  const { state } = store;
  const list = new VirtualList(byId('findings'), FINDING_HEIGHT_PX, {
    fill: (line, index) =>
      fillFinding(line, state.findings[index], state.findings[index] === state.selectedFinding),
    onPick: (index) => pilot.visitFinding(state.findings[index]),
  });
  store.subscribe(['findings', 'markers', 'progress', 'layout'], ({ findings, progress }) => {
    const faults = findings.filter((finding) => finding.severity === 'fault').length;
    const tally = `${counted(faults, 'fault')}, ${counted(findings.length - faults, 'note')}`;
    setText(byId('finding-count'), findings.length > 0 ? tally : '');
    list.setLength(findings.length, progress.finished ? 'No findings.' : 'No findings so far.');
  });
  store.subscribe(['selectedFinding'], ({ findings, selectedFinding }) => {
    if (selectedFinding) list.reveal(findings.indexOf(selectedFinding));
    else list.render();
  });
}

/**
 * @param {Store} store
 * @param {Source} source
 * @param {Pilot} pilot
 */
export function startMarkers(store, source, pilot) {
  const [form, note] = [byId('marker-form'), controlById('marker-note')];
  store.subscribe(['markers'], ({ markers }) => {
    setText(byId('marker-count'), markers.length > 0 ? formatCount(markers.length) : '');
    byId('markers').replaceChildren(
      ...markers.map((marker) => {
        const line = element(
          'button',
          'marker',
          element('span', '', marker.note || 'marker'),
          element('time', '', `${marker.t.toFixed(2)} s`),
        );
        line.title = printable(marker.note);
        line.onclick = () => pilot.visit(marker.t);
        return line;
      }),
    );
  });
  store.subscribe(['progress'], ({ progress }) => {
    form.hidden = !progress.writable;
    byId('marker-heading').hidden = !progress.writable && progress.markers === 0;
    form.title = progress.keeps_markers
      ? 'Kept beside the recording'
      : 'Not kept: there is no recording to keep it beside';
  });

  // Live time runs on while the note is typed; the marker belongs where the typing began.
  let begun = 0;
  note.onfocus = () => (begun = store.state.cursor);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await source.addMarker(
        store.state.following && note.value ? begun : store.state.cursor,
        note.value.trim(),
      );
      note.value = '';
      note.blur();
      store.set({ problem: '' });
    } catch (error) {
      store.set({ problem: `The marker was not kept: ${/** @type {Error} */ (error).message}` });
    }
  };
}
