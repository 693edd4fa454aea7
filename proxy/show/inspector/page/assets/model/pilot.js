// Every way of moving through time: seeking, zooming, playing, following, and going to a finding.
import { clamp } from '../base/numbers.js';
import { chosenFinding, sessionSpan, showSession, showTrack } from './choice.js';
import { landmarksOf } from './landmarks.js';

const NARROWEST_VIEW_S = 0.05;
/** How much a live page shows, and how much surrounds a finding or a marker that was clicked. */
const LIVE_VIEW_S = 30;
const MOMENT_VIEW_S = 20;
/** The share of the view that is left empty beyond the end of the recording. */
const VIEW_MARGIN = 0.02;

export class Pilot {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.state = store.state;
    this.frame = 0;
    store.subscribe(['progress'], () => this.keepUp());
  }

  get width() {
    return this.state.view.to - this.state.view.from;
  }

  get bounds() {
    return this.boundsFor(this.width);
  }

  /**
   * The recording with its margin: as far as a view of this width can go.
   * @param {number} width
   */
  boundsFor(width) {
    const { start, end, live } = this.state.progress;
    const margin = VIEW_MARGIN * Math.min(end - start, width);
    return { from: start, to: Math.max(end + margin, start + (live ? LIVE_VIEW_S : 1)) };
  }

  keepUp() {
    const { progress, following, cursor, untouched } = this.state;
    if (untouched && progress.live && !progress.finished) {
      this.setView(progress.start, LIVE_VIEW_S);
      this.follow();
    } else if (untouched) {
      this.store.set({ cursor: Math.max(cursor, progress.start) });
      this.setView(progress.start, Infinity);
    } else if (following) {
      this.follow();
    }
  }

  /**
   * @param {number} from
   * @param {number} width
   */
  setView(from, width) {
    const bounds = this.boundsFor(width);
    const fitted = clamp(width, NARROWEST_VIEW_S, bounds.to - bounds.from);
    const start = clamp(from, bounds.from, bounds.to - fitted);
    const { view } = this.state;
    if (view.from !== start || view.to !== start + fitted) {
      this.store.set({ view: { from: start, to: start + fitted } });
    }
  }

  /** The user took the controls. */
  hold() {
    this.store.set({ untouched: false, following: false });
  }

  follow() {
    const { end, finished } = this.state.progress;
    const stops = { untouched: false, playing: false, selectedRow: -1, findingRow: -1 };
    this.store.set({ ...stops, cursor: end, following: !finished });
    this.setView(Infinity, this.width);
  }

  /**
   * Moves the cursor, and the view if the cursor would leave it.
   * @param {number} t
   */
  seek(t) {
    const { progress, view } = this.state;
    const cursor = clamp(t, progress.start, progress.end);
    this.hold();
    this.store.set({ cursor });
    if (cursor < view.from || cursor > view.to) this.setView(cursor - this.width / 2, this.width);
  }

  /** @param {number} from */
  panTo(from) {
    this.hold();
    this.setView(from, this.width);
  }

  /**
   * @param {number} factor Below 1 zooms in.
   * @param {number} pivot The time that stays where it is.
   */
  zoom(factor, pivot = clamp(this.state.cursor, this.state.view.from, this.state.view.to)) {
    const width = Math.max(this.width * factor, NARROWEST_VIEW_S);
    this.store.set({ untouched: false });
    this.setView(pivot - ((pivot - this.state.view.from) * width) / this.width, width);
  }

  showAll() {
    this.hold();
    this.setView(-Infinity, Infinity);
  }

  /**
   * Centres every view on a moment.
   * @param {number} t
   * @param {number} since An earlier time that should be in view too.
   */
  visit(t, since = t) {
    const width = Math.max(Math.min(this.width, MOMENT_VIEW_S), 2.2 * (t - since));
    this.store.set({ playing: false });
    this.seek(t);
    this.setView(t - width / 2, width);
  }

  /**
   * Shows a session, and goes to its start unless the cursor is within it.
   * @param {number} session
   */
  visitSession(session) {
    const { from, to } = sessionSpan(this.state, session);
    showSession(this.store, session);
    this.store.set({ picked: true });
    if (this.state.cursor >= from && this.state.cursor <= to) return;
    this.seek(from);
    this.setView(from, Math.max(to - from, 1) * (1 + VIEW_MARGIN));
  }

  /**
   * Goes to a moment, in a session that was under way then.
   * @param {Marker} marker
   */
  visitMarker({ t }) {
    const holds = (/** @type {number} */ session) => t <= sessionSpan(this.state, session).to;
    const begun = this.state.catalog.spans.filter(({ from }) => from <= t).map((s) => s.session);
    const open = begun.filter(holds);
    const session = open.includes(this.state.session) ? 0 : open.pop() || begun.pop();
    if (session) showSession(this.store, session);
    this.visit(t);
  }

  /** @param {Finding} finding */
  visitFinding(finding) {
    const { blame, session, track } = finding;
    if (track) showTrack(this.store, session, track);
    else showSession(this.store, session);
    if (blame === 'client' || blame === 'server') this.store.set({ side: blame });
    this.visit(finding.t, finding.since);
    this.store.set({ findingRow: finding.row, selectedRow: finding.message_row });
  }

  /**
   * @param {1 | -1} direction
   * @param {Finding[]} among
   */
  stepFinding(direction, among = [...this.state.findings.values()]) {
    const [chosen, { cursor }] = [chosenFinding(this.state), this.state];
    const ordered = [...among].sort((a, b) => (a.t - b.t || a.row - b.row) * direction);
    const next =
      chosen && chosen.t === cursor && ordered.includes(chosen)
        ? ordered[ordered.indexOf(chosen) + 1]
        : ordered.find((finding) => (finding.t - cursor) * direction >= 0);
    if (next) this.visitFinding(next);
  }

  /** @param {1 | -1} direction */
  stepLandmark(direction) {
    const all = landmarksOf(this.state).filter(({ t }) => (t - this.state.cursor) * direction > 0);
    const next = direction > 0 ? all[0] : all.pop();
    if (!next) return;
    this.visit(next.t);
    this.store.set({ selectedRow: next.row, findingRow: -1 });
  }

  togglePlay() {
    const { playing, following, cursor, progress } = this.state;
    this.hold();
    this.store.set({ playing: !playing && !following });
    if (!this.state.playing) return;
    if (cursor >= progress.end && progress.finished) this.seek(progress.start);
    cancelAnimationFrame(this.frame);
    this.advance(performance.now());
  }

  /** @param {number} since The time of the previous frame, in milliseconds. */
  advance(since) {
    this.frame = requestAnimationFrame((now) => {
      const { playing, cursor, speed, progress } = this.state;
      if (!playing) return;
      const t = cursor + (Math.max(0, now - since) / 1000) * speed;
      if (t >= progress.end) this.follow();
      else this.seek(t);
      this.advance(now);
    });
  }
}
