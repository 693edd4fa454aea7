// The source behind `--ui`: the routes in docs/inspector.md.
import { parseExact } from '../base/exact_json.js';
import { Refusal } from '../base/refusal.js';
import { Vocabulary } from '../filter/filter_vocabulary.js';

/** How long a page may go on asking once acscope has said that it is ending. */
const FAREWELL_MS = 400;

/** @implements {Source} */
export class ServerSource {
  constructor() {
    this.token = new URLSearchParams(location.search).get('token');
    /** How many requests are under way, and when the last one ended. */
    this.asking = { count: 0, since: 0 };
    this.isGone = false;
    /** @type {Promise<Vocabulary> | null} */
    this.words = null;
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
    if (this.isGone) throw new Error('acscope has ended');
    this.asking.count++;
    const response = await fetch(this.url(route, parameters), options).finally(() => {
      this.asking = { count: this.asking.count - 1, since: performance.now() };
    });
    if (response.ok) return response;
    // The HTTP library answers in HTML when it refuses a request by itself.
    const isOurs = (response.headers.get('Content-Type') || '').startsWith('text/plain');
    throw new Refusal(isOurs ? (await response.text()).trimEnd() : response.statusText);
  }

  /**
   * acscope waits for its streams to close. Closes this one when the page has stopped asking.
   * @param {EventSource} stream
   */
  takeLeave(stream) {
    const end = () => {
      this.isGone = true;
      clearInterval(timer);
      stream.close();
    };
    const timer = setInterval(() => {
      if (this.asking.count === 0 && performance.now() - this.asking.since > FAREWELL_MS) end();
    }, FAREWELL_MS / 4);
    this.asking.since = performance.now();
    stream.onerror = end;
    stream.onmessage = null;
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
    const tabs = new BroadcastChannel('acscope');
    let run = '';
    const connect = () => {
      const opened = new EventSource(this.url('events', {}));
      tabs.postMessage('connected');
      opened.onerror = onLost;
      opened.onmessage = ({ data, lastEventId }) => {
        // The browser reconnects by itself, perhaps to a new acscope on the same port.
        if (run && run !== lastEventId) return location.reload();
        const progress = { ...JSON.parse(data), run: (run = lastEventId) };
        if (progress.closing) this.takeLeave(opened);
        onProgress(progress);
      };
      return opened;
    };
    let stream = connect();
    // A browser allows six connections to a server, so a hidden tab gives its own up to another.
    tabs.onmessage = () => document.hidden && stream.close();
    document.addEventListener('visibilitychange', () => {
      const isClosed = stream.readyState === EventSource.CLOSED;
      if (!document.hidden && isClosed && !this.isGone) stream = connect();
    });
  }

  vocabulary() {
    this.words = this.words || this.json('vocabulary').then((written) => new Vocabulary(written));
    return this.words;
  }

  async three() {
    return (await this.request('three', {})).text();
  }

  checks() {
    return this.json('checks');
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

  /** @type {Source['changeMarker']} */
  async changeMarker(change, marker) {
    const headers = { 'Content-Type': 'application/json' };
    const route = change === 'add' ? 'markers' : 'markers/remove';
    await this.request(route, {}, { method: 'POST', headers, body: JSON.stringify(marker) });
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
