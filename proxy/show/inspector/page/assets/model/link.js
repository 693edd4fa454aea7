// Keeps the view's state in the URL's fragment, so that a reload or a link shows the same thing.
import { FIRST_VIEW, NO_PROGRESS } from './store.js';

/** Browsers refuse to change the URL many times a second. */
const LINK_PAUSE_MS = 400;

/** @param {string} text */
function finiteNumbers(text) {
  const numbers = text.split(',').map((part) => (part.trim() ? Number(part) : NaN));
  return numbers.every(Number.isFinite) ? numbers : [];
}

/**
 * How one key of the view is written. `read` gives undefined for what is not such a value.
 * @typedef {{name: string, read: (text: string) => any, write?: (value: any) => string}} LinkPart
 */

/** @type {(name: string, least: number) => LinkPart} */
const numberPart = (name, least) => ({
  name,
  read: (text) => finiteNumbers(text).find((number) => number >= least),
  write: (number) => String(Number(number.toFixed(6))),
});
/** @type {(name: string, ...words: (string | number)[]) => LinkPart} */
const wordPart = (name, ...words) => ({
  name,
  read: (text) => words.find((word) => String(word) === text),
});
/** @type {(name: string) => LinkPart} */
const flagPart = (name) => ({ name, read: (text) => text === '1', write: () => '1' });
/** @type {(name: string) => LinkPart} */
const textPart = (name) => ({ name, read: (text) => text });

/** @type {Record<Exclude<keyof ViewState, 'untouched'>, LinkPart>} */
const LINK_PARTS = {
  following: flagPart('live'),
  cursor: numberPart('t', 0),
  view: {
    name: 'span',
    read: (text) => {
      const [from, to] = finiteNumbers(text);
      return from >= 0 && to > from ? { from, to } : undefined;
    },
    write: ({ from, to }) => `${from.toFixed(3)},${to.toFixed(3)}`,
  },
  speed: wordPart('speed', 0.25, 1, 4, 16),
  session: numberPart('session', 1),
  trackId: numberPart('track', 1),
  picked: flagPart('picked'),
  side: wordPart('side', 'client', 'server'),
  filter: textPart('filter'),
  scope: wordPart('scope', 'movement', 'object', 'session', 'all'),
  selectedRow: numberPart('row', 0),
  findingRow: numberPart('finding', 0),
  field: textPart('field'),
  scene: wordPart('scene', 'map', '3d'),
  mapScale: numberPart('scale', 0),
  orbit: {
    name: 'orbit',
    read: (text) => {
      const [bearing, pitch, distance] = finiteNumbers(text);
      return distance > 0 ? { bearing, pitch, distance } : undefined;
    },
    write: (orbit) => [orbit.bearing, orbit.pitch, orbit.distance].map((n) => n.toFixed(1)).join(),
  },
};
const LINK_KEYS = /** @type {(keyof typeof LINK_PARTS)[]} */ (Object.keys(LINK_PARTS));
/** What the page works out for itself while the user has not moved, or while it follows. */
const MOMENT_KEYS = ['cursor', 'view'];
const CHOICE_KEYS = ['session', 'trackId'];

/** @param {State} state */
function writeLink(state) {
  const isAdrift = state.untouched || state.following;
  const parts = LINK_KEYS.filter((key) => {
    if (MOMENT_KEYS.includes(key)) return !isAdrift;
    if (CHOICE_KEYS.includes(key) && isAdrift && !state.picked) return false;
    return state[key] !== FIRST_VIEW[key];
  }).map((key) => {
    const { name, write = String } = LINK_PARTS[key];
    return `${name}=${encodeURIComponent(write(state[key])).replace(/%2C/g, ',')}`;
  });
  const { live, run } = state.progress;
  return [...parts, ...(live && parts.length > 0 ? [`run=${run}`] : [])].join('&');
}

/**
 * @param {URLSearchParams} link
 * @returns {ViewState}
 */
function readLink(link) {
  const view = { ...FIRST_VIEW };
  for (const key of LINK_KEYS) {
    const text = link.get(LINK_PARTS[key].name);
    const value = text === null ? undefined : LINK_PARTS[key].read(text);
    if (value !== undefined) Object.assign(view, { [key]: value });
  }
  view.untouched = !link.has('t') && !link.has('span');
  if (!view.untouched && view.view === FIRST_VIEW.view) {
    view.view = { from: Math.max(0, view.cursor - 10), to: view.cursor + 10 };
  }
  return view;
}

/**
 * Call this before anything else subscribes to the progress.
 * @param {Store} store
 */
export function startLink(store) {
  const { state } = store;
  let [isRead, timer] = [false, 0];
  const read = (url = location.href) => {
    const link = new URLSearchParams(new URL(url).hash.slice(1));
    // A new live run at the same address has nothing to do with the old one's moments.
    const isStale =
      state.progress.live && link.has('run') && link.get('run') !== state.progress.run;
    store.set({ ...readLink(isStale ? new URLSearchParams() : link), playing: false });
    for (const key of /** @type {const} */ (['progress', 'catalog'])) store.touch(key);
    isRead = true;
  };
  const write = () => {
    const url = `${location.href.split('#')[0]}#${writeLink(state)}`.replace(/#$/, '');
    if (!isRead || timer || url === location.href) return;
    history.replaceState(null, '', url);
    timer = window.setTimeout(() => {
      timer = 0;
      write();
    }, LINK_PAUSE_MS);
  };
  // By now a moving page may have written over the link that was followed.
  addEventListener('hashchange', ({ newURL }) => read(newURL));
  store.subscribe(['progress'], () => isRead || state.progress === NO_PROGRESS || read());
  store.subscribe(['untouched', ...LINK_KEYS], write);
}
