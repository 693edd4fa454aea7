// The verdict: findings grouped by their cause, in the order of `compare`'s closing lines.

/**
 * Each cause's occurrences, the worst cause first.
 * @param {State} state
 * @returns {Finding[][]}
 */
export function causesOf({ findings }) {
  /** @type {Map<string, Finding[]>} */
  const causes = new Map();
  for (const finding of findings.values()) {
    const { cause_id: id, kind, severity, cause, field } = finding;
    const key = id || [kind, severity, cause, field].join('\n');
    const known = causes.get(key);
    if (known) known.push(finding);
    else causes.set(key, [finding]);
  }
  const weight = (/** @type {Finding[]} */ cause) => Number(cause[0].severity === 'fault');
  return [...causes.values()].sort(
    (a, b) => weight(b) - weight(a) || a[0].rank - b[0].rank || b.length - a.length,
  );
}
