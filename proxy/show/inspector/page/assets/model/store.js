// The page's one piece of state. Views subscribe to the keys that they show, and run at most once a
// frame.
import { Track } from './track.js';

export class Store {
  constructor() {
    /** @type {State} */
    this.state = {
      progress: {
        title: '',
        live: false,
        finished: false,
        writable: false,
        keeps_markers: false,
        geometry: false,
        start: 0,
        end: 0,
        comparing: false,
        compared: 0,
        first_row: 0,
        end_row: 0,
        findings: 0,
        markers: 0,
        catalog: 0,
        dropped: 0,
        notice: '',
      },
      connected: true,
      problem: '',
      catalog: { sessions: [], tracks: [], commands: {} },
      findings: [],
      markers: [],
      session: 0,
      trackId: 0,
      picked: false,
      track: new Track(),
      side: 'client',
      cursor: 0,
      view: { from: 0, to: 1 },
      playing: false,
      following: false,
      speed: 1,
      filter: '',
      scope: 'movement',
      selectedRow: -1,
      selectedFinding: null,
      theme: 'light',
      layout: null,
    };
    /** @type {{keys: (keyof State)[], run: (state: State) => void}[]} */
    this.subscribers = [];
    /** @type {Set<string>} */
    this.changed = new Set();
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
    if (this.changed.size === 0) requestAnimationFrame(() => this.notify());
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
