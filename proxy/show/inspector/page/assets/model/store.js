// The page's one piece of state. Views subscribe to the keys that they show, and run at most once a
// frame.
import { Track } from './track.js';

/**
 * The view as a page opens. link.js keeps it in the URL.
 * @type {ViewState}
 */
export const FIRST_VIEW = {
  untouched: true,
  following: false,
  cursor: 0,
  view: { from: 0, to: 1 },
  speed: 1,
  session: 0,
  trackId: 0,
  picked: false,
  side: 'client',
  filter: '',
  scope: '',
  selectedRow: -1,
  findingRow: -1,
  field: '',
  scene: 'map',
  mapScale: 0,
  orbit: null,
};

/** @type {Progress} */
export const NO_PROGRESS = {
  title: '',
  live: false,
  finished: false,
  writable: false,
  keeps_markers: false,
  recording: '',
  address: '',
  closing: false,
  told: [],
  told_count: 0,
  sides: [],
  geometry: false,
  start: 0,
  end: 0,
  comparing: false,
  compared: 0,
  first_row: 0,
  end_row: 0,
  findings: 0,
  markers: 0,
  marker_revision: 0,
  catalog: 0,
  dropped: 0,
  notice: '',
  run: '',
};

/**
 * Whether the source can no longer be asked.
 * @param {State} state
 */
export function isCutOff({ connected, progress }) {
  return !connected || progress.closing;
}

/**
 * Why the shown track may seem to have nothing, if it is that it was not loaded.
 * @param {State} state
 */
export function whyUnloaded(state) {
  if (state.track.isLoaded) return '';
  return isCutOff(state) ? 'This object was not loaded before acscope ended' : 'Loading';
}

export class Store {
  constructor() {
    /** @type {State} */
    this.state = {
      ...FIRST_VIEW,
      progress: NO_PROGRESS,
      connected: true,
      problem: '',
      catalog: { sessions: [], spans: [], tracks: [], still: [], commands: {} },
      findings: new Map(),
      checks: [],
      markers: [],
      track: new Track(),
      peer: null,
      landblocks: new Map(),
      playing: false,
      theme: 'light',
      layout: null,
    };
    /** @type {{keys: (keyof State)[], run: (state: State) => void}[]} */
    this.subscribers = [];
    /** @type {Set<string>} */
    this.changed = new Set();
    document.addEventListener('visibilitychange', () => this.notify());
  }

  /**
   * Runs `run` in the frame after any of `keys` changes.
   * @param {(keyof State)[]} keys
   * @param {(state: State) => void} run
   */
  subscribe(keys, run) {
    this.subscribers.push({ keys, run });
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    for (const key of /** @type {(keyof State)[]} */ (Object.keys(changes))) {
      if (this.state[key] !== changes[key]) this.touch(key);
    }
    Object.assign(this.state, changes);
  }

  /**
   * Says that the value under `key` was changed in place.
   * @param {keyof State} key
   */
  touch(key) {
    // A hidden tab has no frames, and must still keep up with a live run.
    const soon = document.hidden ? setTimeout : requestAnimationFrame;
    if (this.changed.size === 0) soon(() => this.notify());
    this.changed.add(key);
  }

  notify() {
    const changed = this.changed;
    this.changed = new Set();
    for (const { keys, run } of this.subscribers) {
      if (keys.some((key) => changed.has(key))) run(this.state);
    }
  }

  /**
   * Wraps a job so that only one run is under way; calls made meanwhile become one more run. A
   * failure is shown.
   * @param {() => Promise<void>} job
   * @returns {() => void}
   */
  oneAtATime(job) {
    let [running, wanted] = [false, false];
    return async () => {
      wanted = true;
      if (running) return;
      running = true;
      while (wanted) {
        wanted = false;
        await job().catch((error) => this.set({ problem: error.message }));
      }
      running = false;
    };
  }
}
