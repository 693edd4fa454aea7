// Which session, object and finding the page is about, and when it may choose them by itself.

const MOST_FOLLOWED_SESSIONS = 8;

/** @param {State} state */
export function chosenFinding({ findings, findingRow }) {
  return findings.get(findingRow) || null;
}

/**
 * @param {Catalog} catalog
 * @param {number} trackId
 */
export function trackInfo({ tracks, still }, trackId) {
  return tracks.find(({ id }) => id === trackId) || still.find(({ id }) => id === trackId);
}

/**
 * When a session began and ended. One that goes on ends at Infinity.
 * @param {State} state
 * @param {number} session
 */
export function sessionSpan(state, session = state.session) {
  const found = state.catalog.spans.find((span) => span.session === session);
  return { file: '', from: 0, to: Infinity, ...found };
}

/**
 * A session's latest player, or else its first object that moved.
 * @param {Catalog} catalog
 * @param {number} session
 */
export function defaultTrack(catalog, session) {
  const tracks = catalog.tracks.filter((track) => track.session === session);
  const chosen = tracks.filter((track) => track.player).pop() || tracks[0];
  return chosen ? chosen.id : 0;
}

/**
 * The sessions in which someone played, or else all of them; the oldest first.
 * @param {Catalog} catalog
 */
export function playedSessions({ sessions, tracks }) {
  const played = new Set(tracks.filter((track) => track.player).map((track) => track.session));
  return played.size > 0 ? sessions.filter((session) => played.has(session)) : sessions;
}

/**
 * The sessions that a live page loads unasked, so as to have them when acscope has ended.
 * @param {State} state
 */
export function followedSessions({ progress, catalog }) {
  return progress.live ? playedSessions(catalog).slice(-MOST_FOLLOWED_SESSIONS) : [];
}

/**
 * A finding belongs to its object, so choosing another lets go of it.
 * @param {Store} store
 * @param {number} session
 * @param {number} wanted
 */
export function showTrack(store, session, wanted) {
  const { catalog, trackId: shown } = store.state;
  const heirOf = (/** @type {number} */ id) =>
    (catalog.tracks.find(({ earlier }) => earlier > 0 && earlier === id) || { id }).id;
  if (heirOf(wanted) !== heirOf(shown)) store.set({ findingRow: -1 });
  store.set({ session, trackId: heirOf(wanted) });
}

/**
 * @param {Store} store
 * @param {number} session
 */
export function showSession(store, session) {
  showTrack(store, session, defaultTrack(store.state.catalog, session));
}

/**
 * A recording opens on its first player, and a diff on B. A page that follows a live run moves to
 * the newest player, unless the user picked an object whose session goes on. A paused page stays.
 * @param {Store} store
 */
function choose(store) {
  const { catalog, progress, following, untouched, picked, session, trackId } = store.state;
  const sessions = [...playedSessions(catalog)];
  const wanted = progress.live || progress.sides.length > 0 ? sessions.pop() : sessions[0];
  const isOver = following && wanted !== session && sessionSpan(store.state).to < Infinity;
  if (wanted && (isOver || (!picked && (following || untouched || !trackId)))) {
    showSession(store, wanted);
    store.set({ picked: false });
  } else {
    showTrack(store, session, trackId);
  }
}

/** @param {Store} store */
export function startChoosing(store) {
  store.subscribe(['catalog', 'following'], () => choose(store));
}
