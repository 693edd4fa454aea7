// What the page is looking at and how that is going: the title, the badge and the notices.
import { playedSessions, sessionSpan, showSession } from '../model/choice.js';
import { actionButton, byId, element, printable, setText } from '../base/dom.js';
import { landblocksAround } from '../model/loader.js';
import { formatHex } from '../base/numbers.js';
import { isCutOff } from '../model/store.js';

/**
 * @param {State} state
 * @param {boolean} isTroubled
 * @returns {[string, string]} The badge's text and tone.
 */
function statusOf({ progress, connected, following, playing, cursor }, isTroubled) {
  if (progress.closing || (progress.finished && progress.live)) return ['Ended', ''];
  if (!connected) return ['Disconnected', 'fault'];
  if (!progress.writable) return ['Report', ''];
  if (progress.finished) return [progress.sides.length > 0 ? 'Diff' : 'Recording', ''];
  if (progress.comparing) {
    return [`Comparing ${Math.floor((100 * progress.compared) / (progress.end || 1))}%`, 'note'];
  }
  if (!progress.live) return ['Reading', 'note'];
  const tone = isTroubled ? 'fault' : 'note';
  if (progress.end_row === 0) return ['Waiting', tone];
  if (playing) return [`${Math.ceil(progress.end - cursor)} s behind`, tone];
  if (!following) return ['Paused', tone];
  return isTroubled ? ['Live, see the notice', tone] : ['Live', 'live'];
}

/** @param {State} state */
function farewell({ progress: { closing, recording } }) {
  const word = /^[\w@%+=:,./-]+$/.test(recording) ? recording : `"${recording}"`;
  return [
    closing ? 'acscope has ended.' : 'acscope is no longer answering.',
    'The page keeps what it had loaded.',
    recording
      ? `To see it all: acscope replay ${word} --ui`
      : 'With --record, a run can be replayed.',
  ].join(' ');
}

/** @param {State} state */
function geometryNotice(state) {
  const [own] = landblocksAround(state);
  const geometry = state.landblocks.get(own);
  return geometry && geometry.shapes.length === 0
    ? `The game files have no landblock 0x${formatHex(own, 4)}: there is no geometry to ` +
        'draw here, or to collide with.'
    : '';
}

/** @param {State} state */
function standingNotices(state) {
  const { progress, problem } = state;
  const isWaiting = progress.live && progress.end_row === 0 && !progress.finished;
  const waiting = progress.address ? `a client at ${progress.address}` : "the game's traffic";
  return [
    isCutOff(state) ? farewell(state) : problem,
    isWaiting && !isCutOff(state) ? `Waiting for ${waiting}.` : '',
    progress.notice,
    geometryNotice(state),
  ].filter(Boolean);
}

/** @param {State} state */
function titleOf(state) {
  const { sides, title } = state.progress;
  return sides.length > 0 ? `A: ${sides[0]} · B: ${sides[1]}` : sessionSpan(state).file || title;
}

/**
 * A live page that stays on an older session offers the newest.
 * @param {Store} store
 * @param {Pilot} pilot
 */
function startOffer(store, pilot) {
  const newest = () => playedSessions(store.state.catalog).slice(-1)[0];
  store.subscribe(['catalog', 'session', 'progress'], ({ progress, session }) => {
    byId('offer').hidden = !(progress.live && !progress.finished && session && newest() > session);
    setText(byId('offer'), `Go to new session ${newest()}`);
  });
  byId('offer').onclick = () => {
    showSession(store, newest());
    store.set({ picked: false });
    pilot.follow();
  };
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startStatus(store, pilot) {
  const { state } = store;
  let [dismissed, shown] = [0, ''];
  const show = () => {
    const { told, told_count: count } = state.progress;
    const unread = count > dismissed ? told.slice(dismissed - count) : [];
    const [text, tone] = statusOf(state, unread.length > 0);
    setText(byId('status'), text);
    byId('status').className = `badge ${tone}`;
    setText(byId('title'), titleOf(state));
    document.title = `${printable(titleOf(state)) || 'Live'} · acscope`;
    byId('follow').hidden = !state.progress.live || state.progress.finished;

    const standing = standingNotices(state);
    if (shown === String([standing, unread])) return;
    shown = String([standing, unread]);
    const dismiss = actionButton('Dismiss', 'Hide these notices', () => {
      dismissed = state.progress.told_count;
      show();
    });
    byId('notice').replaceChildren(
      ...standing.map((sentence) => element('p', '', sentence)),
      ...unread.map((sentence, index) => element('p', 'told', sentence, index > 0 ? '' : dismiss)),
    );
  };
  store.subscribe(['progress', 'connected', 'problem', 'following', 'playing'], show);
  store.subscribe(['cursor', 'catalog', 'session', 'landblocks', 'track'], show);
  startOffer(store, pilot);
}
