// Small arithmetic, and how numbers and times are written.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * How many of the first `length` indexes pass `test`, given that all which pass come first.
 * @param {number} length
 * @param {(index: number) => boolean} test
 */
export function countLeading(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) || 10);
}

/**
 * The multiples of `step` from `from` to `to`; none if the step is too fine for the numbers'
 * precision.
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function multiples(from, to, step) {
  const first = Math.ceil(from / step);
  const count = Math.floor(to / step) - first + 1;
  return count > 0 && count < 1000
    ? Array.from({ length: count }, (_, index) => (first + index) * step)
    : [];
}

/**
 * How many decimals tell multiples of `step` apart.
 * @param {number} step
 */
export function decimalsFor(step) {
  return clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 6);
}

/**
 * A length of time as m:ss or h:mm:ss.
 * @param {number} seconds
 */
export function formatDuration(seconds) {
  const whole = Math.round(seconds);
  const pad = (/** @type {number} */ part) => String(part).padStart(2, '0');
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

/**
 * At most two decimals, and no trailing zeros.
 * @param {number} value
 */
export function formatBrief(value) {
  return String(Number(value.toFixed(2)));
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString('en-US');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function formatHex(value, digits) {
  return value.toString(16).toUpperCase().padStart(digits, '0');
}
