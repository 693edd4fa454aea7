// The filtered list of messages. It holds the ids of the matching rows, and fetches only the rows
// near the view.
import { byId, controlById, element, printable, setText } from '../base/dom.js';
import { RELOAD_AFTER_DROPPED_ROWS } from '../model/loader.js';
import { clamp, countLeading, formatCount } from '../base/numbers.js';
import { Refusal } from '../base/refusal.js';
import { grown } from '../model/track.js';
import { VirtualList } from '../base/virtual_list.js';

const ROW_HEIGHT_PX = 22;
/** Rows are fetched this far beyond the view, so that steady scrolling never shows a blank. */
const ROWS_AHEAD = 80;
const MOST_CACHED_ROWS = 5000;
const TYPING_PAUSE_MS = 150;

/** The rows that match one query, as far as the search has come. */
class Matches {
  /**
   * @param {Query} query
   * @param {number} from
   */
  constructor(query, from) {
    this.query = query;
    this.from = from;
    this.next = from;
    this.length = 0;
    this.ids = new Uint32Array(0);
    this.refused = false;
  }

  /** @param {Uint32Array} ids */
  append(ids) {
    if (this.length + ids.length > this.ids.length) {
      this.ids = grown(this.ids, 2 * (this.length + ids.length));
    }
    this.ids.set(ids, this.length);
    this.length += ids.length;
  }

  /**
   * The index of the last match at or before a row, or -1.
   * @param {number} id
   */
  indexOf(id) {
    return countLeading(this.length, (index) => this.ids[index] <= id) - 1;
  }
}

export class MessageList {
  /**
   * @param {Store} store
   * @param {Source} source
   * @param {Pilot} pilot
   */
  constructor(store, source, pilot) {
    this.store = store;
    this.state = store.state;
    this.source = source;
    this.pilot = pilot;
    this.matches = new Matches(this.query(), 0);
    /** @type {Map<number, Row | null>} Null for a row that the source no longer has. */
    this.cache = new Map();
    this.shown = { first: 0, end: 0 };
    /** A row to bring into view once the search has reached it, or -1. */
    this.wanted = -1;
    this.fetchShown = store.oneAtATime(() => this.fetchRows());
    this.list = new VirtualList(byId('rows'), ROW_HEIGHT_PX, {
      fill: (line, index) => this.fill(line, this.matches.ids[index]),
      onPick: (index) => this.select(index),
      onScrolled: () => pilot.hold(),
      onShown: (first, end) => {
        this.shown = { first, end };
        this.fetchShown();
      },
    });
    this.bindControls();
    const search = store.oneAtATime(() => this.search());
    store.subscribe(['progress', 'filter', 'scope', 'session', 'trackId'], search);
    store.subscribe(
      ['cursor', 'selectedRow', 'filter', 'scope', 'session'],
      store.oneAtATime(() => this.followCursor()),
    );
    store.subscribe(['layout'], () => this.refresh());
  }

  bindControls() {
    const [filter, scope] = [controlById('filter'), controlById('scope')];
    let timer = 0;
    const apply = () => {
      const text = filter.value.trim();
      // As on the command line, a filter chooses among all messages.
      if (text && !this.state.filter && scope.value === 'movement') scope.value = 'all';
      this.store.set({ filter: text, scope: /** @type {Scope} */ (scope.value) });
    };
    filter.oninput = () => {
      clearTimeout(timer);
      timer = window.setTimeout(apply, TYPING_PAUSE_MS);
    };
    scope.onchange = apply;
  }

  /** @returns {Query} */
  query() {
    const { filter, session, scope, trackId } = this.state;
    return { filter, session, scope, track: scope === 'object' ? trackId : 0 };
  }

  isCurrent() {
    return (
      JSON.stringify(this.query()) === JSON.stringify(this.matches.query) &&
      this.state.progress.first_row - this.matches.from <= RELOAD_AFTER_DROPPED_ROWS
    );
  }

  async search() {
    const { progress } = this.state;
    if (!this.isCurrent()) this.matches = new Matches(this.query(), progress.first_row);
    const { matches } = this;
    while (!matches.refused && matches.next < progress.end_row && this.isCurrent()) {
      try {
        const { ids, next } = await this.source.match(matches.query, matches.next);
        matches.append(ids);
        matches.next = next;
        this.showRefusal('');
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        matches.refused = true;
        this.showRefusal(error.message);
      }
      this.refresh();
    }
    this.refresh();
  }

  /** @param {string} text */
  showRefusal(text) {
    byId('filter-error').textContent = text.split('\n').map(printable).join('\n');
    byId('filter-error').hidden = !text;
    byId('filter').setAttribute('aria-invalid', String(text !== ''));
  }

  refresh() {
    const {
      matches,
      state: { progress, following },
    } = this;
    const searching = !matches.refused && matches.next < progress.end_row;
    setText(
      byId('row-count'),
      `${formatCount(matches.length)}${searching && !following ? '…' : ''}`,
    );
    byId('rows').setAttribute('aria-busy', String(searching));
    this.list.setLength(
      matches.length,
      searching || matches.refused
        ? ''
        : progress.end_row > 0
          ? 'Nothing matches.'
          : 'No messages yet.',
    );
    if (following) {
      this.list.scrollTo(Infinity);
    } else if (this.wanted >= 0 && this.isCurrent() && matches.next > this.wanted) {
      this.list.reveal(Math.max(0, matches.indexOf(this.wanted)));
      this.wanted = -1;
    }
  }

  /** Scrolls to the selected row if the cursor is on it, and otherwise to the cursor's moment. */
  async followCursor() {
    const { selectedRow, selectedFinding, cursor, following } = this.state;
    const row = this.cache.get(selectedRow);
    const onSelection =
      (row && row.t === cursor) || (selectedFinding && selectedFinding.t === cursor);
    if (!following) this.wanted = onSelection ? selectedRow : await this.source.locate(cursor);
    this.refresh();
  }

  async fetchRows() {
    const { matches, shown } = this;
    const missing = (/** @type {number} */ reach) =>
      [
        ...matches.ids.subarray(
          Math.max(0, shown.first - reach),
          Math.min(matches.length, shown.end + reach),
        ),
      ].filter((id) => !this.cache.has(id));
    if (missing(ROWS_AHEAD / 2).length === 0) return;
    if (this.cache.size > MOST_CACHED_ROWS) this.cache.clear();
    const ids = missing(ROWS_AHEAD);
    const rows = await this.source.rows(ids);
    for (const id of ids) this.cache.set(id, null);
    for (const row of rows) this.cache.set(row.id, row);
    this.list.render();
  }

  /**
   * @param {HTMLElement} line
   * @param {number} id
   */
  fill(line, id) {
    const row = this.cache.get(id);
    const cells = row
      ? [
          row.t.toFixed(3),
          row.packet ? String(row.packet) : '',
          row.dir,
          row.name,
          row.who,
          row.summary,
        ]
      : ['', '', '', '', '', row === null ? 'no longer in memory' : ''];
    line.className = row ? `row ${row.dir} ${row.tone}` : 'row';
    line.title = printable(cells.slice(3).join('  '));
    line.setAttribute('aria-selected', String(id === this.state.selectedRow));
    cells.forEach((text, column) =>
      setText(line.children[column] || line.appendChild(element('span', '')), text),
    );
  }

  /** @param {number} index */
  async select(index) {
    const id = this.matches.ids[index];
    const selectedFinding = this.state.findings.find((finding) => finding.row === id) || null;
    this.pilot.hold();
    this.store.set({ selectedRow: id, selectedFinding, playing: false });
    const row = this.cache.get(id) || (await this.source.rows([id]))[0];
    if (!row || id !== this.state.selectedRow) return;
    this.cache.set(id, row);
    this.pilot.seek(row.t);
  }

  /**
   * Moves the selection, or selects the first line in view if nothing is selected.
   * @param {number} lines
   */
  step(lines) {
    const {
      matches,
      state: { selectedRow },
    } = this;
    const index =
      selectedRow < 0 ? Math.ceil(this.list.top) : matches.indexOf(selectedRow) + Math.round(lines);
    if (matches.length > 0) this.select(clamp(index, 0, matches.length - 1));
  }
}
