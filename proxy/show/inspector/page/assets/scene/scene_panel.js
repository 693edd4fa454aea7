// The frame around the map and the 3D view: which is shown, the legend, and where the body is.
import { byId, setText } from '../base/dom.js';
import { formatHex } from '../base/numbers.js';
import { POSITION, shownPath } from '../model/track.js';

/** @param {State} state */
function showScene({ scene, progress }) {
  const shown = progress.geometry ? scene : 'map';
  document.body.dataset.scene = shown;
  byId('map').hidden = shown !== 'map';
  byId('orbit').hidden = shown !== '3d';
  for (const name of ['map', '3d']) {
    byId(`scene-${name}`).setAttribute('aria-pressed', String(name === shown));
  }
  byId('scene-3d').toggleAttribute('disabled', !progress.geometry);
  byId('scene-3d').title = progress.geometry ? 'Orbit the body (3)' : 'This needs --dat';
}

/** @param {State} state */
function showLegend({ peer, session }) {
  setText(byId('legend-client'), peer ? ' AB'[session] : 'client');
  setText(byId('legend-server'), peer ? ' BA'[session] : 'server');
}

/** @param {State} state */
function showWhere(state) {
  const path = shownPath(state);
  const index = Math.max(0, path.indexAt(state.cursor));
  const [x, y, z] = [POSITION.x, POSITION.y, POSITION.z].map((at) => path.value(index, at));
  const heading = path.value(index, POSITION.heading);
  byId('map-where').textContent =
    path.length === 0
      ? ''
      : `0x${formatHex(path.words[index], 8)}  ${heading.toFixed(1)}°\n` +
        [x, y, z].map((part) => part.toFixed(2)).join('  ');
}

/**
 * Call this before the two views start, since they go by what it shows.
 * @param {Store} store
 */
export function startScenePanel(store) {
  byId('scene-map').onclick = () => store.set({ scene: 'map' });
  byId('scene-3d').onclick = () => store.set({ scene: '3d' });
  byId('map-fit').onclick = () => {
    store.set(byId('map').hidden ? { orbit: null } : { mapScale: 0 });
    store.touch('scene');
  };
  store.subscribe(['scene', 'progress'], showScene);
  store.subscribe(['peer', 'session'], showLegend);
  store.subscribe(['track', 'side', 'cursor'], showWhere);
}
