// Keeps the store's catalog, findings, markers and track up with the source.
import { Track } from './track.js';

/**
 * A track is loaded afresh once the source has dropped this many more rows, which bounds the page's
 * memory too.
 */
export const RELOAD_AFTER_DROPPED_ROWS = 500000;

/**
 * The track to show in a session when the user has picked none: its latest player, or else its
 * first object.
 * @param {Catalog} catalog
 * @param {number} session
 */
export function defaultTrack(catalog, session) {
  const tracks = catalog.tracks.filter((track) => track.session === session);
  const chosen = tracks.filter((track) => track.player).pop() || tracks[0];
  return chosen ? chosen.id : 0;
}

/**
 * @param {Store} store
 * @param {number} session
 * @param {number} trackId
 */
export function showTrack(store, session, trackId) {
  const heir = store.state.catalog.tracks.find(({ earlier }) => earlier > 0 && earlier === trackId);
  store.set({ session, trackId: heir ? heir.id : trackId });
}

/**
 * A live page moves on to the newest session that has a player; a recording opens on the first.
 * @param {State} state
 */
function defaultSession({ catalog, progress }) {
  const played = catalog.tracks.filter((track) => track.player).map((track) => track.session);
  const sessions = played.length > 0 ? played.sort((a, b) => a - b) : catalog.sessions;
  return sessions[progress.live ? sessions.length - 1 : 0] || 0;
}

/**
 * @param {Store} store
 * @param {Source} source
 */
export function startLoader(store, source) {
  const { state } = store;
  const loaded = { catalog: -1, markers: 0 };

  const loadLists = store.oneAtATime(async () => {
    const { progress } = state;
    if (progress.catalog !== loaded.catalog) {
      const catalog = await source.catalog();
      catalog.tracks.sort((a, b) => a.id - b.id);
      store.set({ catalog });
      loaded.catalog = progress.catalog;
      const session = defaultSession(state);
      if (state.picked) showTrack(store, state.session, state.trackId);
      else showTrack(store, session, defaultTrack(catalog, session));
    }
    if (progress.markers !== loaded.markers) {
      store.set({ markers: (await source.markers()).sort((a, b) => a.t - b.t) });
      loaded.markers = progress.markers;
    }
    if (state.findings.length < progress.findings) {
      const all = state.findings.concat(await source.findings(state.findings.length));
      store.set({ findings: all.sort((a, b) => a.t - b.t) });
      loadLists();
    }
  });

  const loadTrack = store.oneAtATime(async () => {
    const { progress, trackId, catalog } = state;
    const info = catalog.tracks.find(({ id }) => id === trackId);
    const ids = info ? [info.earlier, info.id].filter(Boolean) : [];
    const isStale = progress.first_row - state.track.firstRow > RELOAD_AFTER_DROPPED_ROWS;
    if (isStale || String([...state.track.next.keys()]) !== String(ids)) {
      store.set({ track: new Track(ids, progress.first_row) });
    }
    const { track } = state;
    for (const [id, start] of track.next) {
      for (let from = start; from < progress.end_row && trackId === state.trackId;) {
        const { records, next } = await source.track(id, from);
        track.append(records);
        track.next.set(id, (from = next));
        if (records.byteLength > 0) store.touch('track');
      }
    }
  });

  store.subscribe(['progress'], loadLists);
  store.subscribe(['progress', 'trackId', 'catalog'], loadTrack);
  source.watch(
    (progress) => store.set({ progress, connected: true }),
    () => store.set({ connected: false, problem: '' }),
  );
}
