// The filter and the scope: controls that show the store's state, complete keys and names, and
// offer to mend a mistake.
import { actionButton, byId, controlById, element } from '../base/dom.js';
import { foldCase } from '../filter/filter_vocabulary.js';

const TYPING_PAUSE_MS = 150;
const MOST_COMPLETIONS = 8;
const FILTER_EXAMPLES = [
  'name == Jump',
  'motion.sidestep_command',
  'name == UpdateMotion && object.is_player',
  'error.xy > 0.5',
  'type == unscored',
];
/** What comes before a value: its key, and an operator or the start of a set. */
const BEFORE_VALUE = /([\w.]+)\s*(?:[=!<>]=|[<>]|&(?!&)|\s(?:eq|ne|in\s*\{[^}]*))\s*$/;

/**
 * The scope in force. Until one is chosen, a filter searches everything, as on the command line.
 * @param {State} state
 * @returns {Scope}
 */
export function scopeOf({ scope, filter }) {
  return scope || (filter ? 'all' : 'movement');
}

/**
 * The keys, or the key's names, that the word at the end of `typed` could become.
 * @param {string} typed
 * @param {Vocabulary} vocabulary
 */
function completionsOf(typed, vocabulary) {
  const start = typed.search(/[\w.-]*$/);
  const [word, key] = [foldCase(typed.slice(start)), BEFORE_VALUE.exec(typed.slice(0, start))];
  const messages = vocabulary.namesFor('name').map((name) => `name == ${name}`);
  const all = key
    ? vocabulary.namesFor(key[1])
    : [...vocabulary.keys.map((each) => each.key), ...messages];
  const place = (/** @type {string} */ each) =>
    foldCase(each.replace('name == ', '')).indexOf(word);
  const found = [...new Set(all)].filter((each) => place(each) >= 0);
  const isDone = (!word && !key) || found.some((each) => foldCase(each) === word);
  found.sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)) || a.length - b.length);
  return { start, words: isDone ? [] : found.slice(0, MOST_COMPLETIONS) };
}

export class FilterBox {
  /**
   * @param {Store} store
   * @param {Source} source
   */
  constructor(store, source) {
    this.store = store;
    this.source = source;
    this.input = controlById('filter');
    this.timer = 0;
    /** The completions on offer, where the word that they replace starts, and which is lit. */
    this.offer = { start: 0, words: /** @type {string[]} */ ([]), lit: -1 };
    this.input.oninput = () => {
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.apply(), TYPING_PAUSE_MS);
      this.complete();
    };
    this.input.onfocus = () => this.complete();
    this.input.onblur = () => {
      this.apply();
      this.showOffer(0, []);
    };
    this.input.onkeydown = (event) => this.onKey(event);
    store.subscribe(['filter', 'scope', 'catalog'], () => this.showState());
    addEventListener('pageshow', () => store.touch('filter'));
  }

  showState() {
    const { state } = this.store;
    if (!this.timer && this.input.value.trim() !== state.filter) this.input.value = state.filter;
    byId('scope-session').hidden = state.catalog.sessions.length < 2;
    controlById('scope').value = scopeOf(state);
  }

  apply() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.store.set({ filter: this.input.value.trim() });
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  replace(start, end, text) {
    this.input.setRangeText(text, start, end, 'end');
    this.apply();
    this.showOffer(0, []);
  }

  async complete() {
    const vocabulary = await this.source.vocabulary().catch(() => null);
    if (!vocabulary || document.activeElement !== this.input) return;
    const typed = this.input.value.slice(0, this.input.selectionEnd || 0);
    const { start, words } = completionsOf(typed, vocabulary);
    this.showOffer(start, this.input.value ? words : FILTER_EXAMPLES);
  }

  /**
   * @param {number} start
   * @param {string[]} words
   */
  showOffer(start, words, lit = -1) {
    this.offer = { start, words, lit };
    byId('completions').replaceChildren(
      ...words.map((word, index) => {
        const line = actionButton(word, '', () => this.accept(word));
        line.setAttribute('aria-pressed', String(index === lit));
        return line;
      }),
    );
  }

  /** @param {string} word */
  accept(word) {
    this.replace(this.offer.start, this.input.selectionEnd || 0, word);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { start, words, lit } = this.offer;
    const step = ['ArrowUp', '', 'ArrowDown'].indexOf(event.key) - 1;
    if (event.key === 'Escape') {
      this.replace(0, this.input.value.length, '');
    } else if (words.length > 0 && Math.abs(step) === 1) {
      this.showOffer(start, words, (Math.max(lit, -step) + step + words.length) % words.length);
    } else if (words[event.key === 'Tab' && this.input.value ? Math.max(lit, 0) : lit]) {
      if (event.key !== 'Tab' && event.key !== 'Enter') return;
      this.accept(words[Math.max(lit, 0)]);
    } else if (event.key === 'Enter') {
      this.input.blur();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Shows why a filter was refused, with the word at fault marked in place of the caret's line.
   * @param {string} refusal Empty if it was not.
   */
  showRefusal(refusal) {
    const [cause, line = '', caret = ''] = refusal
      .split('\n')
      .map((each) => each.replace(/^ {2}/, ''));
    const before = [...line].slice(0, caret.indexOf('^')).join('');
    const [word] = line.slice(before.length).match(/^[^\s()[\]{},!=<>&|"'~]+|^.?/) || [''];
    const [, mend] = cause.match(/; (?:did you mean|write) (.+?)\??$/) || [];
    const use = () => {
      const start = this.input.value.indexOf(line) + before.length;
      if (this.input.value.startsWith(word, start)) this.replace(start, start + word.length, mend);
    };
    const after = line.slice(before.length + word.length);
    byId('filter-error').replaceChildren(
      element('div', '', cause, mend ? actionButton(`Use ${mend}`, '', use) : ''),
      line && element('div', 'source', before, element('mark', '', word || ' '), after),
    );
    byId('filter-error').hidden = !refusal;
    this.input.setAttribute('aria-invalid', String(refusal !== ''));
  }
}
