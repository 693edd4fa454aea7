// The bar across the top: the source's state, the pickers, playback and the theme.
import { byId, controlById, printable, setText } from '../base/dom.js';
import { defaultTrack, showTrack } from '../model/loader.js';

const THEME_KEY = 'acscope-theme';

/**
 * Gives a select these options, leaving it alone (and open) if it has them already.
 * @param {string} id
 * @param {[number, string][]} options
 * @param {number} chosen
 */
function setOptions(id, options, chosen) {
  const select = controlById(id);
  const signature = JSON.stringify(options);
  if (select.dataset.options !== signature) {
    select.dataset.options = signature;
    select.replaceChildren();
    for (const [value, label] of options) {
      select.append(new Option(printable(label), String(value)));
    }
  }
  select.value = String(chosen);
  select.disabled = options.length === 0;
}

/** @param {State} state */
function fillPickers({ catalog, session, trackId }) {
  const players = new Map(
    catalog.tracks.filter((track) => track.player).map((track) => [track.session, track.name]),
  );
  setOptions(
    'session',
    catalog.sessions.map((number) => [number, `${number} ${players.get(number) || ''}`]),
    session,
  );
  const tracks = catalog.tracks
    .filter((track) => track.session === session)
    .sort((a, b) => Number(b.player) - Number(a.player) || (a.object < b.object ? -1 : 1));
  setOptions(
    'object',
    tracks.map(({ id, name, object, player }) => [
      id,
      `${name || (player ? 'Player' : '')} ${Number(object) ? object : ''}`,
    ]),
    trackId,
  );
}

/**
 * @param {State} state
 * @returns {[string, string]} The badge's text and tone.
 */
function statusOf({ progress, connected }) {
  if (!connected) return ['Disconnected', 'fault'];
  if (!progress.writable) return ['Report', ''];
  if (progress.finished) return [progress.live ? 'Ended' : 'Recording', ''];
  if (progress.comparing) {
    return [`Comparing ${Math.floor((100 * progress.compared) / (progress.end || 1))}%`, 'note'];
  }
  return progress.live ? ['Live', 'live'] : ['Reading', 'note'];
}

/** @param {State} state */
function showStatus(state) {
  const { progress, connected, problem } = state;
  const [text, tone] = statusOf(state);
  setText(byId('status'), text);
  byId('status').className = `badge ${tone}`;
  setText(byId('title'), progress.title);
  document.title = `${printable(progress.title) || 'Live'} · acscope`;
  const notice = connected
    ? problem || progress.notice
    : 'acscope is no longer answering. The page will carry on if it comes back.';
  setText(byId('notice'), notice);
  byId('notice').hidden = !notice;
  byId('follow').hidden = !progress.live || progress.finished;
}

/**
 * Reads the remembered theme, or remembers one. A browser may deny a page on disk any storage.
 * @param {string} [theme]
 */
function rememberedTheme(theme) {
  try {
    if (theme) localStorage.setItem(THEME_KEY, theme);
    return localStorage.getItem(THEME_KEY);
  } catch (denied) {
    return theme;
  }
}

/** @param {Store} store */
function startTheme(store) {
  const darkSystem = matchMedia('(prefers-color-scheme: dark)');
  const apply = (/** @type {string | null | undefined} */ remembered) => {
    const theme = (remembered ? remembered === 'dark' : darkSystem.matches) ? 'dark' : 'light';
    document.documentElement.dataset.theme = theme;
    store.set({ theme });
  };
  darkSystem.onchange = () => apply(rememberedTheme());
  byId('theme').onclick = () =>
    apply(rememberedTheme(store.state.theme === 'dark' ? 'light' : 'dark'));
  apply(rememberedTheme());
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startToolbar(store, pilot) {
  const picked = (/** @type {string} */ id) => Number(controlById(id).value);
  /** @type {(session: number, trackId: number) => void} */
  const pick = (session, trackId) => {
    showTrack(store, session, trackId);
    store.set({ picked: true });
  };
  byId('session').onchange = () =>
    pick(picked('session'), defaultTrack(store.state.catalog, picked('session')));
  byId('object').onchange = () => pick(store.state.session, picked('object'));
  byId('speed').onchange = () => store.set({ speed: picked('speed') });
  byId('play').onclick = () => pilot.togglePlay();
  byId('follow').onclick = () => (store.state.following ? pilot.hold() : pilot.follow());
  startTheme(store);
  store.subscribe(['catalog', 'session', 'trackId'], fillPickers);
  store.subscribe(['progress', 'connected', 'problem'], showStatus);
  store.subscribe(
    ['cursor', 'playing', 'following', 'progress'],
    ({ cursor, playing, following }) => {
      setText(byId('clock'), `${cursor.toFixed(3)} s`);
      byId('play').setAttribute('aria-pressed', String(playing || following));
      byId('follow').setAttribute('aria-pressed', String(following));
    },
  );
}
