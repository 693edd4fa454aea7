// The source behind `--ui`: the routes in docs/inspector.md.
import { parseExact } from '../base/exact_json.js';
import { Refusal } from '../base/refusal.js';

/** @implements {Source} */
export class ServerSource {
  constructor() {
    this.token = new URLSearchParams(location.search).get('token');
  }

  /**
   * @param {string} route
   * @param {Record<string, string | number>} parameters
   */
  url(route, parameters) {
    const query = new URLSearchParams(
      Object.entries(parameters).map(([key, value]) => [key, String(value)]),
    );
    if (this.token) query.set('token', this.token);
    return `api/${route}?${query}`;
  }

  /**
   * @param {string} route
   * @param {Record<string, string | number>} parameters
   * @param {RequestInit} [options]
   */
  async request(route, parameters, options) {
    const response = await fetch(this.url(route, parameters), options);
    if (!response.ok) throw new Refusal((await response.text()).trimEnd());
    return response;
  }

  /**
   * @param {string} route
   * @param {Record<string, string | number>} parameters
   */
  async json(route, parameters = {}) {
    return parseExact(await (await this.request(route, parameters)).text());
  }

  /**
   * @param {string} route
   * @param {Record<string, string | number>} parameters
   */
  async slice(route, parameters) {
    const response = await this.request(route, parameters);
    return {
      bytes: await response.arrayBuffer(),
      next: Number(response.headers.get('Acscope-Next')),
    };
  }

  /** @type {Source['watch']} */
  watch(onProgress, onLost) {
    /** @type {EventSource | null} */
    let stream = null;
    let run = '';
    const connect = () => {
      stream = new EventSource(this.url('events', {}));
      stream.onerror = onLost;
      stream.onmessage = (message) => {
        // The browser reconnects by itself, perhaps to a new acscope on the same port.
        if (run && run !== message.lastEventId) location.reload();
        else onProgress(JSON.parse(message.data));
        run = message.lastEventId;
      };
    };
    // A browser allows six connections to a server, so a hidden tab gives its own up.
    document.addEventListener('visibilitychange', () => {
      if (stream) stream.close();
      if (!document.hidden) connect();
    });
    connect();
  }

  catalog() {
    return this.json('catalog');
  }

  /** @param {number} from */
  findings(from) {
    return this.json('findings', { from });
  }

  markers() {
    return this.json('markers');
  }

  /** @type {Source['addMarker']} */
  async addMarker(t, note) {
    const headers = { 'Content-Type': 'application/json' };
    await this.request(
      'markers',
      {},
      { method: 'POST', headers, body: JSON.stringify({ t, note }) },
    );
  }

  /** @type {Source['track']} */
  async track(id, from) {
    const { bytes, next } = await this.slice('track', { id, from });
    return { records: new DataView(bytes), next };
  }

  /** @type {Source['match']} */
  async match(query, from) {
    const { bytes, next } = await this.slice('match', { ...query, from });
    return { ids: new Uint32Array(bytes), next };
  }

  /** @param {number[]} ids */
  rows(ids) {
    return this.json('rows', { ids: ids.join(',') });
  }

  /** @param {number} id */
  detail(id) {
    return this.json('detail', { id });
  }

  /** @param {number} t */
  locate(t) {
    return this.json('locate', { microseconds: Math.max(0, Math.round(t * 1e6)) });
  }

  /** @param {number} landblock */
  geometry(landblock) {
    return this.json('geometry', { landblock });
  }
}
