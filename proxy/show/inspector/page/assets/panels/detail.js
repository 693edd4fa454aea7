// The selected row as a tree of fields, and its bytes with the chosen field highlighted.
import { drawBytes } from './byte_view.js';
import { chosenFinding } from '../model/choice.js';
import { byId, copyButton, copyLine, copyText, element, printable, setText } from '../base/dom.js';
import { formatCount } from '../base/numbers.js';
import { isCutOff } from '../model/store.js';

/** A branch with more children than this starts folded. */
const MOST_OPEN_CHILDREN = 24;
/** The keys of an event that the list and the title already show. */
const HEADLINE_KEYS = ['type', 'time', 't', 'session', 'packet', 'dir'];

/**
 * The members of a JSON value that has any.
 * @param {unknown} value
 * @returns {[string, unknown][]}
 */
function membersOf(value) {
  return value !== null && typeof value === 'object' ? Object.entries(value) : [];
}

/**
 * The top of an event's tree: a message's fields, or what any other event says. "@" marks what is
 * not a field.
 * @param {TimelineEvent} event
 * @returns {[string, unknown][]}
 */
function topMembers(event) {
  if (event.type !== 'message') {
    return Object.entries(event).filter(([key]) => !HEADLINE_KEYS.includes(key));
  }
  const present = (/** @type {string[]} */ keys) =>
    keys
      .filter((key) => key in event)
      .map((key) => /** @type {[string, unknown]} */ ([`@${key}`, event[key]]));
  return [...present(['envelope', 'opcode']), ...membersOf(event.fields), ...present(['rest'])];
}

/**
 * The command that takes a developer to an event's place, as ACE's @loc prints it; or nothing.
 * @param {TimelineEvent} event
 * @returns {string}
 */
function telelocOf({ teleloc, fields = {} }) {
  const place = (fields.physics || fields).position;
  if (!place || place.heading === undefined) return teleloc || '';
  const numbers = (/** @type {string} */ keys) =>
    keys
      .split(' ')
      .map((key) => Number(place[key] || 0).toFixed(6))
      .join(' ');
  return `@teleloc ${place.cell} [${numbers('x y z')}] ${numbers('qw qx qy qz')}`;
}

class DetailView {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    /** @type {Detail | null} */
    this.detail = null;
    /** The path of the field that the chosen finding is about. */
    this.blamed = '';
    this.hasFinding = false;
    /** @type {Map<string, boolean>} What the user folded or opened, which carries over. */
    this.opened = new Map();
    /** @type {[string, unknown][]} */
    this.members = [];
  }

  get chosen() {
    return this.store.state.field;
  }

  /**
   * @param {Detail | null} detail
   * @param {Detail | null} finding A finding about this message, whose evidence follows its fields.
   * @param {string} whyEmpty
   */
  show(detail, finding, whyEmpty) {
    this.detail = detail;
    this.members = detail ? topMembers(detail.event) : [];
    this.blamed = (finding && (finding.event.evidence || {}).field) || '';
    this.hasFinding = Boolean(finding) || Boolean(detail && detail.event.evidence);
    if (finding) this.members.push(['@evidence', finding.event.evidence]);
    const teleloc = detail && (telelocOf(detail.event) || (finding && telelocOf(finding.event)));
    byId('teleloc').replaceChildren(teleloc ? copyLine(teleloc) : '');
    const { name, type, packet, size } = detail ? detail.event : /** @type {TimelineEvent} */ ({});
    const parts = [
      name || type,
      packet && `packet ${packet}`,
      size && `${formatCount(size)} bytes`,
    ];
    setText(byId('detail-title'), parts.filter(Boolean).join(' · '));
    byId('copy').hidden = !detail;
    this.draw();
    if (!detail) byId('tree').append(element('p', 'empty', whyEmpty));
  }

  /** @param {string} path */
  spanOf(path) {
    const spans = this.detail ? this.detail.spans : {};
    return Array.isArray(spans[path]) && spans[path][1] > 0 ? spans[path] : null;
  }

  draw() {
    /** @type {HTMLElement[]} */
    const lines = [];
    this.addLines(lines, this.members, '', 0);
    byId('tree').replaceChildren();
    for (const line of lines) byId('tree').append(line);
    this.drawBytes();
  }

  /**
   * @param {HTMLElement[]} lines
   * @param {[string, unknown][]} members
   * @param {string} prefix
   * @param {number} depth
   */
  addLines(lines, members, prefix, depth) {
    for (const [name, value] of members) {
      const [path, children] = [prefix + name, membersOf(value)];
      const open = this.opened.has(path)
        ? this.opened.get(path)
        : children.length <= MOST_OPEN_CHILDREN;
      const line = this.fieldLine(path, name, value);
      line.style.setProperty('--depth', String(depth));
      if (children.length > 0) line.setAttribute('aria-expanded', String(open));
      lines.push(line);
      if (open) this.addLines(lines, children, `${path}.`, depth + 1);
    }
  }

  /**
   * @param {string} path
   * @param {string} name
   * @param {unknown} value
   */
  fieldLine(path, name, value) {
    const span = this.spanOf(path);
    const text = Array.isArray(value)
      ? `[${value.length}]`
      : value !== null && typeof value === 'object'
        ? ''
        : String(value);
    const twisty = element('span', 'twisty');
    const line = element(
      'div',
      'field',
      twisty,
      element('span', 'name', name.replace('@', '')),
      element('span', `value ${typeof value}`, text),
      copyButton(() => (typeof value === 'object' ? JSON.stringify(value) : text)),
      element('span', 'span', span ? `${span[0]}+${span[1]}` : ''),
    );
    line.title = printable(path);
    line.classList.toggle('blamed', path === this.blamed);
    line.setAttribute('role', 'treeitem');
    line.setAttribute('aria-selected', String(path === this.chosen));
    line.onclick = (event) => {
      if (event.detail > 1 || String(getSelection())) return;
      if (event.target === twisty || path === this.chosen || !span) this.fold(line);
      this.store.set({ field: path });
    };
    // The browser would take a minus sign or a point for the end of a word.
    line.ondblclick = () => getSelection()?.selectAllChildren(line.children[2]);
    return line;
  }

  get chosenLine() {
    return /** @type {HTMLElement | null} */ (byId('tree').querySelector('[aria-selected="true"]'));
  }

  /** Folds or opens a branch. */
  fold(line = this.chosenLine) {
    if (!line || !line.hasAttribute('aria-expanded')) return;
    this.opened.set(line.title, line.getAttribute('aria-expanded') === 'false');
    this.draw();
  }

  copyChosen() {
    const button = this.chosenLine && this.chosenLine.querySelector('button');
    if (button) button.click();
  }

  showChosen() {
    for (const line of /** @type {NodeListOf<HTMLElement>} */ (byId('tree').childNodes)) {
      if (line.title) line.setAttribute('aria-selected', String(line.title === this.chosen));
    }
    this.drawBytes();
    for (const found of [this.chosenLine, byId('bytes').querySelector('.chosen')]) {
      if (found) found.scrollIntoView({ block: 'nearest' });
    }
  }

  /**
   * Chooses the smallest field that holds a byte.
   * @param {number} offset
   */
  chooseByte(offset) {
    const holders = Object.entries(this.detail ? this.detail.spans : {})
      .filter(([, [start, size]]) => offset >= start && offset < start + size)
      .sort(([, a], [, b]) => a[1] - b[1]);
    if (holders.length === 0) return;
    const steps = holders[0][0].split('.');
    for (let depth = 1; depth < steps.length; depth++) {
      this.opened.set(steps.slice(0, depth).join('.'), true);
    }
    this.store.set({ field: holders[0][0] });
    this.draw();
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const paths = [...byId('tree').querySelectorAll('.field')].map((line) =>
      line.getAttribute('title'),
    );
    const field = paths[paths.indexOf(this.chosen) + direction];
    if (field) this.store.set({ field });
  }

  drawBytes() {
    drawBytes(this.detail ? this.detail.hex : '', this.spanOf(this.chosen) || [0, 0]);
  }
}

/**
 * @param {Store} store
 * @param {Source} source
 */
export function startDetail(store, source) {
  const view = new DetailView(store);
  const load = store.oneAtATime(async () => {
    const [{ selectedRow }, finding] = [store.state, chosenFinding(store.state)];
    if (selectedRow < 0) {
      return view.show(null, null, 'Select a message to see its fields and bytes.');
    }
    try {
      const about =
        finding && finding.row !== selectedRow ? await source.detail(finding.row) : null;
      view.show(await source.detail(selectedRow), about, 'This message was not kept.');
    } catch (error) {
      view.show(null, null, 'This message was not loaded.');
      if (!isCutOff(store.state)) throw error;
    }
  });
  load();
  store.subscribe(['selectedRow', 'findingRow'], load);
  // A link may name a row that has not come yet.
  store.subscribe(['progress', 'findings'], (state) => {
    const lacksEvidence = chosenFinding(state) && !view.hasFinding;
    if (state.selectedRow >= 0 && (!view.detail || lacksEvidence)) load();
  });
  store.subscribe(['field'], () => view.showChosen());
  store.subscribe(['layout'], () => view.drawBytes());
  byId('bytes').onclick = (event) =>
    view.chooseByte(Number(/** @type {HTMLElement} */ (event.target).dataset.offset));
  byId('copy').onclick = () =>
    copyText(byId('copy'), JSON.stringify(view.detail && view.detail.event));
  return view;
}
