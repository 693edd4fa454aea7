// The list of markers, and the form that adds one. A marker always goes at the cursor, which stands
// still while the note is typed.
import { actionButton, byId, controlById, element, printable, setText } from '../base/dom.js';
import { formatCount } from '../base/numbers.js';
import { isCutOff } from '../model/store.js';

/** MARKER_NOTE_LIMIT in markers.h. */
const LONGEST_NOTE_BYTES = 4096;

class MarkerPanel {
  /**
   * @param {Store} store
   * @param {Source} source
   * @param {Pilot} pilot
   */
  constructor(store, source, pilot) {
    this.store = store;
    this.source = source;
    this.pilot = pilot;
    this.isSaving = false;
    /** How the page was moving when the note was begun. */
    this.before = { following: false, playing: false };
    /** @type {Set<string> | null} The markers that have been listed. */
    this.listed = null;
  }

  /**
   * Makes the changes in order, and tells whether all were made.
   * @param {...[MarkerChange, Marker]} changes
   */
  async save(...changes) {
    if (this.isSaving) return false;
    this.isSaving = true;
    let problem = '';
    try {
      for (const [change, marker] of changes) {
        if (new TextEncoder().encode(marker.note).length > LONGEST_NOTE_BYTES) {
          throw new Error(`the note is longer than ${LONGEST_NOTE_BYTES} bytes`);
        }
        await this.source.changeMarker(change, marker);
      }
    } catch (error) {
      problem = `The marker was not kept: ${/** @type {Error} */ (error).message}`;
    }
    this.isSaving = false;
    this.store.set({ problem });
    return !problem;
  }

  /** @param {string} note */
  atCursor(note) {
    return { t: Number(this.store.state.cursor.toFixed(6)), note };
  }

  /** @param {Marker} marker */
  lineOf(marker) {
    const move = () => {
      const moved = this.atCursor(marker.note);
      if (moved.t !== marker.t) this.save(['add', moved], ['remove', marker]);
    };
    const line = element(
      'div',
      'marker',
      element('span', '', marker.note || 'marker'),
      element('time', '', `${marker.t.toFixed(2)} s`),
      actionButton('⇥', 'Move it to the cursor', move),
      actionButton('×', 'Delete it', () => this.save(['remove', marker])),
    );
    line.title = printable(marker.note);
    line.onclick = () => this.pilot.visitMarker(marker);
    return line;
  }

  /** Lists the markers, and brings a new one into sight. */
  list() {
    const { markers } = this.store.state;
    const [keys, known] = [markers.map((marker) => JSON.stringify(marker)), this.listed];
    const lines = markers.map((marker) => this.lineOf(marker));
    setText(byId('marker-count'), markers.length > 0 ? formatCount(markers.length) : '');
    byId('markers').replaceChildren(...lines);
    const added = known && lines.filter((_, index) => !known.has(keys[index])).pop();
    if (added) added.scrollIntoView({ block: 'nearest' });
    this.listed = new Set(keys);
  }

  pause() {
    const { following, playing } = this.store.state;
    this.before = { following, playing };
    this.pilot.hold();
    this.store.set({ playing: false });
  }

  resume() {
    const { following, playing } = this.before;
    this.before = { following: false, playing: false };
    if (following) this.pilot.follow();
    else if (playing) this.pilot.togglePlay();
  }

  async submit() {
    const note = controlById('marker-note');
    if (!(await this.save(['add', this.atCursor(note.value.trim())]))) return;
    note.value = '';
    note.blur();
    this.resume();
  }
}

/**
 * @param {Store} store
 * @param {Source} source
 * @param {Pilot} pilot
 */
export function startMarkers(store, source, pilot) {
  const panel = new MarkerPanel(store, source, pilot);
  const [form, note] = [byId('marker-form'), byId('marker-note')];
  store.subscribe(['markers'], () => panel.list());
  store.subscribe(['progress', 'connected'], (state) => {
    const { writable, markers, end_row: rows, keeps_markers: isKept } = state.progress;
    // If the recording came with none, then the first that are listed are new.
    if (rows > 0 && markers === 0) panel.listed = new Set();
    form.hidden = !writable || isCutOff(state) || rows === 0;
    byId('markers').classList.toggle('fixed', form.hidden);
    byId('marker-heading').hidden = form.hidden && markers === 0;
    form.title = isKept ? 'Kept beside the recording' : 'Not kept: there is no recording';
  });
  store.subscribe(['cursor', 'progress'], ({ cursor }) =>
    setText(byId('marker-add'), `Mark ${cursor.toFixed(2)} s`),
  );
  note.onfocus = () => panel.pause();
  note.onkeydown = (event) => {
    if (event.key === 'Escape') panel.resume();
  };
  byId('marker-add').onclick = (event) => event.detail < 2;
  form.onsubmit = (event) => {
    event.preventDefault();
    panel.submit();
  };
}
