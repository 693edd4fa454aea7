// JSON.parse rounds whole numbers beyond 2^53, and the wire has 64-bit ones.

const HAS_LONG_NUMBER = /[:,[]-?\d{16,}[,}\]]/;
const STRING_OR_NUMBER = /"(?:[^"\\]+|\\.)*"|-?\d[\d.eE+-]*/g;

/**
 * Parses JSON, keeping as text any whole number that a double cannot hold.
 * @param {string} json
 */
export function parseExact(json) {
  const quote = (/** @type {string} */ token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  return JSON.parse(HAS_LONG_NUMBER.test(json) ? json.replace(STRING_OR_NUMBER, quote) : json);
}
