// Runs a parsed filter on a report's row. The row's spans give back the types that JSON lost.
import { BUILT_IN_KEYS, KIND, fieldPath, foldCase } from './filter_vocabulary.js';

/** @typedef {{shown: any, kind: number, table?: number}} FilterValue */

/** The orders of a value against a literal (below, same, above) that satisfy each comparison. */
const ACCEPTED_ORDERS = new Map([
  ['==', [0]],
  ['<', [-1]],
  ['<=', [-1, 0]],
  ['>', [1]],
  ['>=', [0, 1]],
]);

/**
 * The values at `steps` below `node`, with lists taken apart.
 * @param {any} node
 * @param {string} path Where `node` is, as `spans` names it.
 * @param {string[]} steps
 * @param {ReportRow['spans']} spans
 * @returns {FilterValue[]}
 */
function valuesUnder(node, path, steps, spans) {
  const below = (/** @type {string | number} */ step) => (path ? `${path}.${step}` : String(step));
  if (Array.isArray(node)) {
    return node.flatMap((item, index) => valuesUnder(item, below(index), steps, spans));
  }
  if (steps.length === 0) return [{ shown: node, kind: spans[path][2], table: spans[path][3] }];
  if (!Array.isArray(spans[below(steps[0])]) || node[steps[0]] === undefined) return [];
  return valuesUnder(node[steps[0]], below(steps[0]), steps.slice(1), spans);
}

/**
 * @param {string} key
 * @param {ReportRow} row
 * @returns {FilterValue[]}
 */
function valuesOfKey(key, { event, object, spans }) {
  const kind = BUILT_IN_KEYS.get(key);
  const steps = (key === 'object' ? 'object.id' : fieldPath(key)).split('.');
  if (kind === undefined) {
    return valuesUnder(event.type === 'message' ? event.fields : event, '', steps, spans);
  }
  const shown = steps.reduce(
    (node, step) => node && node[step],
    steps[0] === 'object' ? { object } : event,
  );
  return shown === undefined ? [] : [{ shown, kind }];
}

/**
 * A value as a number: exact for the whole kinds.
 * @param {FilterValue} value
 * @param {Vocabulary} names
 * @returns {number | bigint}
 */
function numberOf({ shown, kind, table }, names) {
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
    return order(foldCase(String(value.shown)), foldCase(literal.word));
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
  if (operator === 'present') return value.shown !== false;
  if (operator === '&') return hasBits(value, literals[0], names);
  if (operator === 'contains') {
    return foldCase(value.kind === KIND.record ? '' : String(value.shown)).includes(
      foldCase(literals[0].word),
    );
  }
  return literals.some((literal) =>
    (ACCEPTED_ORDERS.get(operator) || []).includes(orderOf(value, literal, names)),
  );
}

/**
 * @param {FilterNode} node
 * @param {ReportRow} row
 * @param {Vocabulary} names
 * @returns {boolean}
 */
export function filterHolds(node, row, names) {
  if ('joiner' in node) {
    const holds = (/** @type {FilterNode} */ part) => filterHolds(part, row, names);
    return node.joiner === 'and'
      ? node.parts.every(holds)
      : node.parts.some(holds) === (node.joiner === 'or');
  }
  const values = valuesOfKey(node.key, row);
  const any = (/** @type {string} */ operator) =>
    values.some((value) => passesTest(value, operator, node.literals, names));
  return node.operator === '!=' ? values.length > 0 && !any('==') : any(node.operator);
}
