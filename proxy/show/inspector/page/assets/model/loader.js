// Keeps the store's catalog, findings, markers, tracks and geometry up with the source.
import { defaultTrack, followedSessions, trackInfo } from './choice.js';
import { multiples } from '../base/numbers.js';
import { Track, shownPath } from './track.js';

/**
 * A track is loaded afresh once the source has dropped this many more rows, which bounds the page's
 * memory too.
 */
export const RELOAD_AFTER_DROPPED_ROWS = 500000;
const MOST_KEPT_TRACKS = 16;
/** Outdoors, geometry is shown this many landblocks around the body's own. */
const LANDBLOCK_REACH = 1;
const FIRST_INDOOR_CELL = 0x100;

/**
 * The landblock of the body at the cursor, and then those that can be seen from it.
 * @param {State} state
 */
export function landblocksAround(state) {
  const path = shownPath(state);
  if (!state.progress.geometry || path.length === 0) return [];
  const cell = path.words[Math.max(0, path.indexAt(state.cursor))];
  const reach = (cell & 0xffff) >= FIRST_INDOOR_CELL ? 0 : LANDBLOCK_REACH;
  const within = (/** @type {number} */ middle) =>
    multiples(Math.max(0, middle - reach), Math.min(0xfe, middle + reach), 1);
  const near = within(cell >>> 24).flatMap((x) =>
    within((cell >>> 16) & 0xff).map((y) => (x << 8) | y),
  );
  return [...new Set([cell >>> 16, ...near])];
}

/**
 * @param {Store} store
 * @param {Source} source
 */
function listLoader(store, source) {
  const { state } = store;
  const loaded = { catalog: -1, markers: 0, checks: false };
  return async () => {
    const { progress, findings } = state;
    if (progress.catalog !== loaded.catalog) {
      const catalog = await source.catalog();
      for (const list of [catalog.tracks, catalog.still]) list.sort((a, b) => a.id - b.id);
      store.set({ catalog });
      loaded.catalog = progress.catalog;
    }
    if (progress.marker_revision !== loaded.markers) {
      store.set({ markers: (await source.markers()).sort((a, b) => a.t - b.t) });
      loaded.markers = progress.marker_revision;
    }
    if (findings.size < progress.findings) {
      for (const finding of await source.findings(findings.size)) {
        findings.set(finding.row, finding);
      }
      store.touch('findings');
    }
    if (progress.finished && !loaded.checks) {
      store.set({ checks: await source.checks() });
      loaded.checks = true;
    }
  };
}

class TrackShelf {
  /**
   * @param {Store} store
   * @param {Source} source
   */
  constructor(store, source) {
    this.store = store;
    this.source = source;
    /** @type {Map<string, Track>} The one used last comes last. */
    this.kept = new Map();
  }

  /** @param {number} trackId */
  take(trackId) {
    const { progress, catalog } = this.store.state;
    const info = trackInfo(catalog, trackId);
    const ids = info ? [info.earlier, info.id].filter(Boolean) : [];
    let track = this.kept.get(String(ids));
    if (!track || progress.first_row - track.firstRow > RELOAD_AFTER_DROPPED_ROWS) {
      track = new Track(ids, progress.first_row);
    }
    this.kept.delete(String(ids));
    this.kept.set(String(ids), track);
    if (this.kept.size > MOST_KEPT_TRACKS) this.kept.delete(this.kept.keys().next().value);
    return track;
  }

  /** @param {Track} track */
  async fill(track) {
    const { state } = this.store;
    const end = state.progress.end_row;
    for (const [id, start] of track.next) {
      for (let from = start; from < end;) {
        const { records, next } = await this.source.track(id, from);
        track.append(records);
        track.next.set(id, (from = next));
        const isShown = track === state.track || track === state.peer;
        if (records.byteLength > 0 && isShown) this.store.touch('track');
      }
    }
    if (!track.isLoaded) this.store.touch('track');
    track.isLoaded = true;
  }

  /** Shows the chosen track and, in a diff, the other side's. */
  show() {
    const { progress, catalog, session, trackId } = this.store.state;
    const peer = progress.sides.length > 0 ? this.take(defaultTrack(catalog, 3 - session)) : null;
    this.store.set({ track: this.take(trackId), peer });
  }

  async load() {
    const { catalog, track, peer } = this.store.state;
    const followed = followedSessions(this.store.state);
    const players = followed.map((session) => this.take(defaultTrack(catalog, session)));
    for (const each of new Set([track, peer || track, ...players])) await this.fill(each);
  }
}

/**
 * @param {Store} store
 * @param {Source} source
 */
export function startLoader(store, source) {
  const { state } = store;
  const shelf = new TrackShelf(store, source);
  const loadGeometry = async () => {
    for (const landblock of landblocksAround(state)) {
      if (state.landblocks.has(landblock)) continue;
      state.landblocks.set(landblock, await source.geometry(landblock));
      store.touch('landblocks');
    }
  };
  const loadTracks = store.oneAtATime(() => shelf.load());
  store.subscribe(['progress'], store.oneAtATime(listLoader(store, source)));
  store.subscribe(['progress', 'trackId', 'catalog'], () => {
    shelf.show();
    loadTracks();
  });
  store.subscribe(['track', 'side', 'cursor'], store.oneAtATime(loadGeometry));
  source.watch(
    (progress) => store.set({ progress, connected: true }),
    () => store.set({ connected: false, problem: '' }),
  );
}
