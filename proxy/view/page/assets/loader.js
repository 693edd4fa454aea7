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
  if (trackId !== store.state.trackId) store.set({ trackId, track: new Track() });
  store.set({ session });
}

/**
 * A live page moves on to the newest session that has a player; a recording opens on the first.
 * @param {State} state
 */
function defaultSession({ catalog, progress }) {
  const played = catalog.tracks.filter((track) => track.player).map((track) => track.session);
  const sessions = played.length > 0 ? played : catalog.sessions;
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
      store.set({ catalog: await source.catalog() });
      loaded.catalog = progress.catalog;
      const session = defaultSession(state);
      if (!state.picked) showTrack(store, session, defaultTrack(state.catalog, session));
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
    const { progress, trackId } = state;
    if (
      state.track.next > 0 &&
      progress.first_row - state.track.firstRow > RELOAD_AFTER_DROPPED_ROWS
    ) {
      store.set({ track: new Track() });
    }
    const { track } = state;
    if (track.next === 0) track.firstRow = progress.first_row;
    while (trackId > 0 && track === state.track && track.next < progress.end_row) {
      const { records, next } = await source.track(trackId, track.next);
      track.append(records);
      track.next = next;
      if (records.byteLength > 0) store.touch('track');
    }
  });

  store.subscribe(['progress'], loadLists);
  store.subscribe(['progress', 'trackId'], loadTrack);
  source.watch(
    (progress) => store.set({ progress, connected: true }),
    () => store.set({ connected: false }),
  );
}
