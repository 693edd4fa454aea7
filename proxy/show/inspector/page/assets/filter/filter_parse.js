// The filter language of docs/filter.md, for a report, which has no server to ask. tests/browser
// holds this and proxy/events/filter/ to the same cases.
import { foldCase } from './filter_vocabulary.js';
import { Refusal } from '../base/refusal.js';

const LONGEST_FILTER_BYTES = 16384;
const DEEPEST_FILTER = 64;
const FILTER_WORD = /[^ \t\r\n()[\]{},!=<>&|"'~]*/y;
const FILTER_NUMBER = /^[+-]?(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/i;
/** Each operator, and the word that means the same. */
const FILTER_OPERATORS = [
  ['==', 'eq'],
  ['!=', 'ne'],
  ['<=', 'le'],
  ['>=', 'ge'],
  ['<', 'lt'],
  ['>', 'gt'],
  ['', 'contains'],
  ['&', ''],
];

/**
 * @param {string} word
 * @returns {Literal}
 */
function bareLiteral(word) {
  const digits = word === 'true' ? '1' : word === 'false' ? '0' : word;
  const unsigned = digits.replace(/^[+-]/, '');
  const number = Number(unsigned) * (digits.startsWith('-') ? -1 : 1);
  if (!FILTER_NUMBER.test(digits) || !Number.isFinite(number)) return { word };
  return /^\+?(0x[\da-f]+|\d+)$/i.test(digits)
    ? { word, number, whole: BigInt(unsigned) }
    : { word, number };
}

class FilterParser {
  /**
   * @param {string} source
   * @param {Vocabulary} vocabulary
   */
  constructor(source, vocabulary) {
    this.source = source;
    this.vocabulary = vocabulary;
    this.at = 0;
  }

  /**
   * @param {string} cause
   * @param {number} place
   */
  refusal(cause, place = this.at) {
    const context = 100;
    const from = Math.max(0, place - context);
    const shown = this.source.slice(from, from + 2 * context).replace(/[\t\r\n]/g, ' ');
    return new Refusal(
      `filter: ${cause}\n  ${shown}\n  ${' '.repeat([...this.source.slice(from, place)].length)}^`,
    );
  }

  get ahead() {
    return this.source.charAt(this.at);
  }

  peekWord() {
    FILTER_WORD.lastIndex = this.at;
    return /** @type {RegExpExecArray} */ (FILTER_WORD.exec(this.source))[0];
  }

  /** @param {string} what For the message if there is no word here. */
  takeWord(what) {
    const word = this.peekWord();
    if (!word) throw this.refusal(`expected ${what}`);
    this.at += word.length;
    return word;
  }

  skipSpace() {
    while (/[ \t\r\n]/.test(this.ahead)) this.at++;
  }

  /**
   * Takes the symbol, or the whole word that means the same, if either is next.
   * @param {string} symbol
   * @param {string} word
   */
  take(symbol, word = '') {
    this.skipSpace();
    const found =
      symbol && this.source.startsWith(symbol, this.at)
        ? symbol
        : foldCase(this.peekWord()) === word
          ? word
          : '';
    this.at += found.length;
    this.skipSpace();
    return found !== '';
  }

  /** @returns {Literal} */
  quoted() {
    const start = this.at++;
    let word = '';
    while (this.ahead !== this.source[start]) {
      if (this.ahead === '\\') this.at++;
      if (!this.ahead) throw this.refusal('this quote is never closed', start);
      word += this.source[this.at++];
    }
    this.at++;
    return { word };
  }

  /**
   * @param {string} key
   * @param {string} operator
   */
  literal(key, operator) {
    if (this.ahead === '"' || this.ahead === "'") return this.quoted();
    const start = this.at;
    const literal = bareLiteral(this.takeWord('a value'));
    const objection =
      literal.number === undefined &&
      operator !== 'contains' &&
      this.vocabulary.objectionToName(key, literal.word);
    if (objection) throw this.refusal(objection, start);
    return literal;
  }

  /** @param {string} key */
  set(key) {
    if (!this.take('{')) throw this.refusal('expected {');
    const literals = [];
    do {
      if (!this.ahead && literals.length > 0) throw this.refusal('expected }');
      literals.push(this.literal(key, '=='));
      this.take(',');
    } while (!this.take('}'));
    return literals;
  }

  /** @returns {FilterNode} */
  test() {
    const start = this.at;
    const key = this.takeWord('a key');
    const objection = this.vocabulary.objectionToKey(key);
    if (objection) throw this.refusal(objection, start);
    if (this.take('', 'in')) return { operator: '==', key, literals: this.set(key) };
    const found =
      !this.source.startsWith('&&', this.at) &&
      FILTER_OPERATORS.find(([symbol, word]) => this.take(symbol, word));
    if (!found && this.ahead === '=') throw this.refusal('expected ==, not =');
    const operator = found ? found[0] || found[1] : 'present';
    return { operator, key, literals: found ? [this.literal(key, operator)] : [] };
  }

  /**
   * @param {number} depth
   * @returns {FilterNode}
   */
  unary(depth) {
    this.skipSpace();
    if (depth > DEEPEST_FILTER) {
      throw this.refusal(`nested deeper than the limit of ${DEEPEST_FILTER}`);
    }
    if (this.take('!', 'not')) return { joiner: 'not', parts: [this.unary(depth + 1)] };
    if (!this.take('(')) return this.test();
    const inner = this.chain('or', depth + 1);
    if (!this.take(')')) throw this.refusal('expected )');
    return inner;
  }

  /**
   * @param {'or' | 'and'} joiner
   * @param {number} depth
   * @returns {FilterNode}
   */
  chain(joiner, depth) {
    const parts = [];
    do parts.push(joiner === 'or' ? this.chain('and', depth) : this.unary(depth));
    while (this.take(joiner === 'or' ? '||' : '&&', joiner));
    return { joiner, parts };
  }
}

/**
 * Throws a Refusal that points at the first mistake.
 * @param {string} source
 * @param {Vocabulary} vocabulary
 */
export function parseFilter(source, vocabulary) {
  if (new TextEncoder().encode(source).length > LONGEST_FILTER_BYTES) {
    throw new Refusal(`filter: longer than the limit of ${LONGEST_FILTER_BYTES} bytes`);
  }
  const parser = new FilterParser(source, vocabulary);
  const root = parser.chain('or', 0);
  if (parser.ahead) throw parser.refusal('expected an operator, && or ||');
  return root;
}
