// The selected row as a tree of fields, and its bytes with the chosen field highlighted.
import { byId, element, printable, setText } from '../base/dom.js';
import { formatCount, formatHex } from '../base/numbers.js';

/** A message can run to megabytes; this many bytes around the chosen field are laid out. */
const MOST_SHOWN_BYTES = 4096;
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

class DetailView {
  constructor() {
    /** @type {Detail | null} */
    this.detail = null;
    /**
     * The chosen field and the branches that the user folded or opened; both carry over to the next
     * message.
     */
    this.chosen = '';
    /** @type {Map<string, boolean>} */
    this.opened = new Map();
    /** @type {[string, unknown][]} */
    this.members = [];
  }

  /**
   * @param {Detail | null} detail
   * @param {Detail | null} finding A finding about this message, shown above its fields.
   * @param {string} whyEmpty
   */
  show(detail, finding, whyEmpty) {
    this.detail = detail;
    this.members = detail ? topMembers(detail.event) : [];
    if (finding) {
      this.members.unshift([
        'finding',
        { summary: finding.event.summary, ...finding.event.evidence },
      ]);
    }
    const { name, type, packet, size } = detail ? detail.event : /** @type {TimelineEvent} */ ({});
    const parts = [
      name || type,
      packet && `packet ${packet}`,
      size && `${formatCount(size)} bytes`,
    ];
    setText(byId('detail-title'), parts.filter(Boolean).join(' · '));
    byId('copy').hidden = !detail || !navigator.clipboard;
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
      element('span', 'span', span ? `${span[0]}+${span[1]}` : ''),
    );
    line.title = printable(path);
    line.setAttribute('role', 'treeitem');
    line.setAttribute('aria-selected', String(path === this.chosen));
    line.onclick = (event) => {
      if (String(getSelection())) return;
      if (event.target === twisty || path === this.chosen || !span) {
        this.opened.set(path, line.getAttribute('aria-expanded') === 'false');
      }
      this.choose(path);
    };
    return line;
  }

  /** @param {string} path */
  choose(path) {
    this.chosen = path;
    this.draw();
    for (const found of [
      byId('tree').querySelector('[aria-selected="true"]'),
      byId('bytes').querySelector('.chosen'),
    ]) {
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
    this.choose(holders[0][0]);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const lines = [...byId('tree').querySelectorAll('.field')];
    const next =
      lines[lines.findIndex((line) => line.getAttribute('aria-selected') === 'true') + direction];
    if (next) this.choose(/** @type {HTMLElement} */ (next).title);
  }

  drawBytes() {
    const hex = this.detail ? this.detail.hex : '';
    const [start, size] = this.spanOf(this.chosen) || [0, 0];
    const roomFor = (/** @type {number} */ bytes) => byId('detail').clientWidth > 60 + bytes * 27.5;
    const perLine = [16, 12].find(roomFor) || 8;
    const first = Math.max(0, Math.floor((start - MOST_SHOWN_BYTES / 2) / perLine)) * perLine;
    const end = Math.min(hex.length / 2, first + MOST_SHOWN_BYTES);
    const lines = [];
    for (let offset = first; offset < end; offset += perLine) {
      const pairs = hex.slice(2 * offset, 2 * Math.min(offset + perLine, end)).match(/../g) || [];
      const cells = pairs.map((pair, column) => {
        const cell = element(
          'span',
          offset + column >= start && offset + column < start + size ? 'chosen' : '',
          pair,
        );
        cell.dataset.offset = String(offset + column);
        return cell;
      });
      const letters = pairs
        .map((pair) => String.fromCharCode(parseInt(pair, 16)))
        .join('')
        .replace(/[^ -~]/g, '·');
      lines.push(
        element(
          'div',
          '',
          element('span', 'offset', formatHex(offset, 4)),
          ...cells,
          '   '.repeat(perLine - pairs.length),
          element('span', 'letters', letters),
        ),
      );
    }
    if (end < hex.length / 2) {
      lines.push(element('div', 'offset', `${formatCount(hex.length / 2 - end)} more bytes`));
    }
    byId('bytes').replaceChildren(...lines);
  }
}

/**
 * @param {Store} store
 * @param {Source} source
 */
export function startDetail(store, source) {
  const view = new DetailView();
  const load = store.oneAtATime(async () => {
    const { selectedRow, selectedFinding } = store.state;
    if (selectedRow < 0) {
      return view.show(null, null, 'Select a message to see its fields and bytes.');
    }
    const about =
      selectedFinding && selectedFinding.row !== selectedRow
        ? await source.detail(selectedFinding.row)
        : null;
    view.show(await source.detail(selectedRow), about, 'This message was not kept.');
  });
  load();
  store.subscribe(['selectedRow', 'selectedFinding'], load);
  store.subscribe(['layout'], () => view.drawBytes());
  byId('bytes').onclick = (event) =>
    view.chooseByte(Number(/** @type {HTMLElement} */ (event.target).dataset.offset));
  byId('copy').onclick = () =>
    view.detail && navigator.clipboard.writeText(JSON.stringify(view.detail.event));
  return view;
}
