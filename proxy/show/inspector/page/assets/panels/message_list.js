// The filtered list of messages. It holds the ids of the matching rows, and fetches only the rows
// near the view.
import { chosenFinding, followedSessions, showSession, showTrack } from '../model/choice.js';
import { byId, controlById, element, printable, setText } from '../base/dom.js';
import { FilterBox, scopeOf } from './filter_box.js';
import { RELOAD_AFTER_DROPPED_ROWS } from '../model/loader.js';
import { Matches } from '../model/matches.js';
import { clamp, formatCount } from '../base/numbers.js';
import { Refusal } from '../base/refusal.js';
import { isCutOff } from '../model/store.js';
import { VirtualList } from '../base/virtual_list.js';

const ROW_HEIGHT_PX = 22;
/** Rows are fetched this far beyond the view, so that steady scrolling never shows a blank. */
const ROWS_AHEAD = 80;
const MOST_CACHED_ROWS = 5000;
const MOST_CACHED_SEARCHES = 16;
/** How many of each session's last rows are fetched while a live run is ending. */
const PARTING_ROWS = 250;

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
    /** @type {Map<string, Matches>} Recent searches, which still show once acscope has ended. */
    this.searches = new Map();
    this.box = new FilterBox(store, source);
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
    byId('scope').onchange = () => this.chooseScope();
    const search = store.oneAtATime(() => this.search());
    store.subscribe(['progress', 'filter', 'scope', 'session', 'trackId', 'connected'], search);
    store.subscribe(
      ['cursor', 'selectedRow', 'filter', 'scope', 'session', 'trackId', 'scene'],
      store.oneAtATime(() => this.followCursor()),
    );
    store.subscribe(['layout'], () => this.refresh());
    const keepLatest = store.oneAtATime(() => this.keepLatest());
    store.subscribe(['progress', 'catalog'], ({ progress }) => progress.closing && keepLatest());
  }

  /** "This object" is the selected message's, if there is one. */
  chooseScope() {
    const scope = /** @type {Scope} */ (controlById('scope').value);
    const row = this.cache.get(this.state.selectedRow);
    if (scope === 'object' && row && row.track) showTrack(this.store, row.session, row.track);
    this.store.set({ scope, picked: this.state.picked || scope === 'object' });
  }

  /** @returns {Query} */
  query(session = this.state.session) {
    const { filter, trackId, progress } = this.state;
    const scope = scopeOf(this.state);
    const isOfAll = scope === 'all' || (scope === 'movement' && progress.sides.length > 0);
    return {
      filter,
      session: isOfAll ? 0 : session,
      scope,
      track: scope === 'object' ? trackId : 0,
    };
  }

  isCurrent(matches = this.matches, query = this.query()) {
    return (
      JSON.stringify(query) === JSON.stringify(matches.query) &&
      this.state.progress.first_row - matches.from <= RELOAD_AFTER_DROPPED_ROWS
    );
  }

  /** @param {Query} query */
  searchFor(query) {
    const key = JSON.stringify(query);
    let matches = this.searches.get(key) || this.matches;
    if (!this.isCurrent(matches, query)) {
      matches = new Matches(query, this.state.progress.first_row);
    }
    this.searches.delete(key);
    this.searches.set(key, matches);
    if (this.searches.size > MOST_CACHED_SEARCHES) {
      this.searches.delete(this.searches.keys().next().value);
    }
    return matches;
  }

  async search() {
    if (!this.isCurrent()) {
      this.matches = this.searchFor(this.query());
      this.box.showRefusal(this.matches.refusal);
    }
    const [{ matches }, { progress }] = [this, this.state];
    try {
      while (!matches.refusal && matches.next < progress.end_row && this.isCurrent()) {
        await matches.extend(this.source);
        this.refresh();
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.box.showRefusal((matches.refusal = error.message));
    } finally {
      this.refresh();
    }
  }

  /** A live run waits a moment for its pages before it ends, which is their last chance to ask. */
  async keepLatest() {
    for (const session of followedSessions(this.state).reverse()) {
      const matches = this.searchFor(this.query(session));
      while (matches.next < this.state.progress.end_row) await matches.extend(this.source);
      await this.fetch([...matches.ids.subarray(0, matches.length).subarray(-PARTING_ROWS)]);
    }
  }

  whyEmpty() {
    const { matches, state } = this;
    if (matches.refusal) return '';
    if (matches.next < state.progress.end_row) {
      return isCutOff(state) ? 'These were not loaded.' : '';
    }
    if (state.progress.end_row === 0) return 'No messages yet.';
    return matches.query.filter && scopeOf(state) !== 'all'
      ? 'Nothing matches here. Choose All to search every message of every session.'
      : 'Nothing matches.';
  }

  refresh() {
    const {
      matches,
      state: { progress, following },
    } = this;
    const searching = !matches.refusal && matches.next < progress.end_row;
    setText(
      byId('row-count'),
      `${formatCount(matches.length)}${searching && !following ? '…' : ''}`,
    );
    byId('rows').setAttribute('aria-busy', String(searching));
    this.list.setLength(matches.length, this.whyEmpty());
    if (following) {
      this.list.scrollTo(Infinity);
    } else if (this.wanted >= 0 && this.isCurrent() && matches.next > this.wanted) {
      this.list.reveal(Math.max(0, matches.indexOf(this.wanted)));
      this.wanted = -1;
    }
  }

  /** Scrolls to the selected row if the cursor is on it, and otherwise to the cursor's moment. */
  async followCursor() {
    const { selectedRow, cursor, following } = this.state;
    const finding = chosenFinding(this.state);
    const onSelection =
      selectedRow >= 0 &&
      [await this.rowOf(selectedRow), finding].some((it) => it && it.t === cursor);
    if (!following) this.wanted = onSelection ? selectedRow : await this.source.locate(cursor);
    this.refresh();
  }

  /** @param {number} id */
  async rowOf(id) {
    const row = this.cache.get(id) || (await this.source.rows([id]))[0];
    if (row) this.cache.set(id, row);
    return row;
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
    await this.fetch(missing(ROWS_AHEAD));
  }

  /** @param {number[]} ids */
  async fetch(ids) {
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
    const [row, { progress, session }] = [this.cache.get(id), this.state];
    const isDiff = progress.sides.length > 0;
    const cells = row
      ? [
          row.t.toFixed(3),
          row.packet ? String(row.packet) : '',
          isDiff ? ' AB'[row.session] : row.dir,
          row.name,
          row.who,
          row.summary,
        ]
      : [
          '',
          '',
          '',
          '',
          '',
          row === null ? 'no longer in memory' : isCutOff(this.state) ? 'not loaded' : '',
        ];
    const side = row && (isDiff ? (row.session === session ? 'own' : 'other') : row.dir);
    line.className = row ? `row ${side} ${row.tone}` : 'row';
    line.title = printable(cells.slice(3).join('  '));
    line.setAttribute('aria-selected', String(id === this.state.selectedRow));
    cells.forEach((text, column) =>
      setText(line.children[column] || line.appendChild(element('span', '')), text),
    );
  }

  /** @param {number} index */
  async select(index) {
    const id = this.matches.ids[index];
    this.pilot.hold();
    this.store.set({ selectedRow: id, findingRow: -1, playing: false });
    const row = await this.rowOf(id).catch(() => null);
    if (!row || id !== this.state.selectedRow) return;
    const { session, findings, progress } = this.state;
    const isElsewhere = row.session && row.session !== session && progress.sides.length === 0;
    if (findings.has(id) && row.track) showTrack(this.store, row.session, row.track);
    else if (isElsewhere) showSession(this.store, row.session);
    if (findings.has(id)) this.store.set({ findingRow: id });
    this.pilot.seek(row.t);
  }

  /**
   * Moves the selection, or selects the first line in view if nothing is selected.
   * @param {number} lines
   */
  step(lines) {
    const [{ matches }, { selectedRow }] = [this, this.state];
    // Counting from between two matches serves a selected row that is not one of them.
    const from = lines < 0 ? matches.indexOf(selectedRow - 1) + 1 : matches.indexOf(selectedRow);
    const index = selectedRow < 0 ? Math.ceil(this.list.top) : from + Math.round(lines);
    if (matches.length > 0) this.select(clamp(index, 0, matches.length - 1));
  }
}
