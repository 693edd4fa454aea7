// The controls across the top: the pickers, playback and the theme.
import { sessionSpan, showTrack } from '../model/choice.js';
import { byId, controlById, printable, setText } from '../base/dom.js';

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

/**
 * @param {TrackInfo} track
 * @returns {[number, string]}
 */
function objectOption({ id, name, object, player }) {
  return [id, `${name || (player ? 'Player' : '')} ${Number(object) ? object : ''}`];
}

/** @param {State} state */
function fillPickers({ catalog, session, trackId, progress: { sides } }) {
  const players = new Map(
    catalog.tracks.filter((track) => track.player).map((track) => [track.session, track.name]),
  );
  setOptions(
    'session',
    catalog.spans.map(({ session: number, file }) => [
      number,
      sides.length > 0
        ? `${' AB'[number]} ${sides[number - 1]}`
        : [number, players.get(number), file && `(${file})`].filter(Boolean).join(' '),
    ]),
    session,
  );
  const own = (/** @type {TrackInfo[]} */ tracks) =>
    tracks
      .filter((track) => track.session === session)
      .sort((a, b) => Number(b.player) - Number(a.player) || (a.object < b.object ? -1 : 1));
  setOptions('object', [...own(catalog.tracks), ...own(catalog.still)].map(objectOption), trackId);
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
  byId('session').onchange = () => {
    const { following, progress } = store.state;
    pilot.visitSession(picked('session'));
    if (following && !progress.finished && sessionSpan(store.state).to === Infinity) pilot.follow();
  };
  byId('object').onchange = () => {
    showTrack(store, store.state.session, picked('object'));
    store.set({ picked: true });
  };
  byId('speed').onchange = () => store.set({ speed: picked('speed') });
  byId('play').onclick = () => pilot.togglePlay();
  byId('follow').onclick = () => (store.state.following ? pilot.hold() : pilot.follow());
  startTheme(store);
  store.subscribe(['catalog', 'session', 'trackId'], fillPickers);
  store.subscribe(['speed'], ({ speed }) => (controlById('speed').value = String(speed)));
  store.subscribe(
    ['cursor', 'playing', 'following', 'progress'],
    ({ cursor, playing, following }) => {
      setText(byId('clock'), `${cursor.toFixed(3)} s`);
      byId('play').setAttribute('aria-pressed', String(playing || following));
      byId('follow').setAttribute('aria-pressed', String(following));
    },
  );
}
