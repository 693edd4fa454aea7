// Runs a parsed filter on a run of a report's rows, by the columns of the keys that it names.
import { KIND, foldCase, unpackType } from './filter_vocabulary.js';

/** @typedef {{shown: string, kind: number, table?: number}} FilterValue */

/** The orders of a value against a literal (below, same, above) that satisfy each comparison. */
const ACCEPTED_ORDERS = new Map([
  ['==', [0]],
  ['<', [-1]],
  ['<=', [-1, 0]],
  ['>', [1]],
  ['>=', [0, 1]],
]);

/**
 * A value as a number: exact for the whole kinds.
 * @param {FilterValue} value
 * @param {Vocabulary} names
 * @returns {number | bigint}
 */
function numberOf({ shown, kind, table }, names) {
  if (kind === KIND.bool) return Number(shown === 'true');
  if (kind > KIND.enum) return kind === KIND.f32 ? Math.fround(Number(shown)) : Number(shown);
  const named = kind === KIND.enum ? names.numberNamed(table, shown) : undefined;
  return BigInt(named === undefined ? shown : named);
}

/**
 * -1, 0 or 1 as the value is below, the same as or above the literal; NaN if they do not compare.
 * @param {FilterValue} value
 * @param {Literal} literal
 * @param {Vocabulary} names
 */
function orderOf(value, literal, names) {
  /** @type {<T>(a: T, b: T) => number} */
  const order = (a, b) => (a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN);
  if (value.kind === KIND.record) return NaN;
  if (literal.number === undefined || value.kind >= KIND.firstText) {
    return order(foldCase(value.shown), foldCase(literal.word));
  }
  const single = Math.fround(literal.number);
  const other = value.kind === KIND.f32 && Number.isFinite(single) ? single : literal.number;
  const isExact =
    (value.kind === KIND.unsigned || value.kind === KIND.hex) && literal.whole !== undefined;
  const own = numberOf(value, names);
  return isExact ? order(own, literal.whole) : order(Number(own), other);
}

/**
 * @param {FilterValue} value
 * @param {Literal} literal
 * @param {Vocabulary} names
 */
function hasBits(value, literal, names) {
  const mask =
    literal.number === undefined ? names.numberNamed(value.table, literal.word) : literal.whole;
  const isWhole = value.kind >= KIND.bool && value.kind <= KIND.enum;
  return isWhole && (BigInt(numberOf(value, names)) & BigInt(mask || 0)) !== BigInt(0);
}

/**
 * @param {FilterValue} value
 * @param {string} operator
 * @param {Literal[]} literals
 * @param {Vocabulary} names
 */
function passesTest(value, operator, literals, names) {
  if (operator === 'present') return value.kind !== KIND.bool || value.shown === 'true';
  if (operator === '&') return hasBits(value, literals[0], names);
  if (operator === 'contains') return foldCase(value.shown).includes(foldCase(literals[0].word));
  return literals.some((literal) =>
    (ACCEPTED_ORDERS.get(operator) || []).includes(orderOf(value, literal, names)),
  );
}

/**
 * A 1 for each row that has a value which passes.
 * @param {KeyColumn} column
 * @param {number} size
 * @param {(value: FilterValue) => boolean} passes
 */
function rowsPassing({ steps, types, values }, size, passes) {
  const mask = new Uint8Array(size);
  let [row, passed] = [0, false];
  for (let index = 0; index < steps.length; index++) {
    row += steps[index];
    if (values[index] !== values[index - 1] || types[index] !== types[index - 1]) {
      const { kind, table } = unpackType(types[index]);
      passed = passes({ shown: values[index], kind, table });
    }
    if (passed) mask[row] = 1;
  }
  return mask;
}

/**
 * A 1 for each row of a run that the filter chooses.
 * @param {FilterNode} node
 * @param {{size: number, column: (name: string) => Promise<KeyColumn>}} run
 * @param {Vocabulary} names
 * @returns {Promise<Uint8Array>}
 */
export async function filterMask(node, run, names) {
  if ('joiner' in node) {
    const masks = await Promise.all(node.parts.map((part) => filterMask(part, run, names)));
    if (node.joiner === 'not') return masks[0].map((bit) => 1 - bit);
    return masks.reduce((all, next) =>
      all.map((bit, row) => (node.joiner === 'and' ? bit & next[row] : bit | next[row])),
    );
  }
  const column = await run.column(names.columnOf(node.key));
  const operator = node.operator === '!=' ? '==' : node.operator;
  const mask = rowsPassing(column, run.size, (value) =>
    passesTest(value, operator, node.literals, names),
  );
  return node.operator === '!='
    ? rowsPassing(column, run.size, () => true).map((has, row) => has & ~mask[row])
    : mask;
}
