// The keys and names that a filter may use, as the program that wrote the report knew them.

/** field_kind in protocol/field.h. Kinds from `firstText` on are text or bytes. */
export const KIND = {
  record: 0,
  list: 1,
  bool: 2,
  unsigned: 3,
  signed: 4,
  hex: 5,
  enum: 6,
  f32: 7,
  f64: 8,
  firstText: 10,
};

/** The keys that are not fields (proxy/events/filter/key.c), and their kinds. */
export const BUILT_IN_KEYS = new Map(
  Object.entries({
    type: KIND.firstText,
    file: KIND.firstText,
    time: KIND.f64,
    t: KIND.f64,
    session: KIND.unsigned,
    packet: KIND.unsigned,
    dir: KIND.firstText,
    envelope: KIND.firstText,
    opcode: KIND.hex,
    name: KIND.firstText,
    size: KIND.unsigned,
    checksum: KIND.firstText,
    rest: KIND.firstText,
    object: KIND.hex,
    'object.id': KIND.hex,
    'object.name': KIND.firstText,
    'object.is_player': KIND.bool,
    'object.state': KIND.hex,
    'object.position.cell': KIND.hex,
    'object.position.x': KIND.f32,
    'object.position.y': KIND.f32,
    'object.position.z': KIND.f32,
    'object.position.heading': KIND.f32,
  }),
);

/**
 * Lowers A to Z, and no other letter.
 * @param {string} text
 */
export function foldCase(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** @param {string} key */
export function fieldPath(key) {
  return key.replace(/^fields\./, '');
}

/**
 * How many insertions, deletions, changes and swaps of neighbours make one word of the other.
 * @param {string} first
 * @param {string} second
 */
function editDistance(first, second) {
  const rows = [Array.from({ length: second.length + 1 }, (_, column) => column)];
  for (let row = 1; row <= first.length; row++) {
    const [above, current] = [rows[row - 1], [row]];
    for (let column = 1; column <= second.length; column++) {
      const changed = above[column - 1] + Number(first[row - 1] !== second[column - 1]);
      const isSwap = first[row - 1] === second[column - 2] && first[row - 2] === second[column - 1];
      const swapped = isSwap ? rows[row - 2][column - 2] + 1 : Infinity;
      current.push(Math.min(changed, swapped, above[column] + 1, current[column - 1] + 1));
    }
    rows.push(current);
  }
  return rows[first.length][second.length];
}

/**
 * "; did you mean X?", or nothing if no candidate is near. The rules are proxy/support/base/nearest.c's.
 * @param {string} word
 * @param {string[]} candidates
 */
function suggestion(word, candidates) {
  const longestWord = 96;
  let [best, least] = ['', Infinity];
  for (const candidate of word.length > longestWord ? [] : new Set(candidates)) {
    const isPart = word.length >= 3 && candidate.includes(word);
    const asPart = isPart ? 1 + Math.floor((candidate.length - word.length) / 8) : Infinity;
    const distance = Math.min(asPart, editDistance(foldCase(word), foldCase(candidate)));
    if (distance < least && (isPart || distance <= 1 + word.length / 3)) {
      [best, least] = [candidate, distance];
    }
  }
  return best && `; did you mean ${best}?`;
}

export class Vocabulary {
  /** @param {{keys: [string, number, number?][], tables: [number, string][][]}} written */
  constructor({ keys, tables }) {
    this.keys = keys;
    this.names = tables.map((table) => table.map(([, name]) => name));
    this.values = tables.map(
      (table) => new Map(table.map(([value, name]) => [foldCase(name), value])),
    );
  }

  /** @param {string} asked */
  entriesFor(asked) {
    return this.keys.filter(
      ([key]) =>
        fieldPath(key) === fieldPath(asked) && BUILT_IN_KEYS.has(key) === BUILT_IN_KEYS.has(asked),
    );
  }

  /** @param {number | undefined} table */
  namesIn(table) {
    return table === undefined ? [] : this.names[table];
  }

  /**
   * The number that a table gives a name, if any.
   * @param {number | undefined} table
   * @param {string} name
   */
  numberNamed(table, name) {
    return table === undefined ? undefined : this.values[table].get(foldCase(name));
  }

  /**
   * Why no event can have this key, or nothing if one can.
   * @param {string} key
   */
  objectionToKey(key) {
    if (key.startsWith('evidence.') || this.entriesFor(key).length > 0) return '';
    if (this.entriesFor('name').some(([, , table]) => this.namesIn(table).includes(key))) {
      return `${key} is a message; write name == ${key}`;
    }
    return `no event has the key ${key}${
      suggestion(
        key,
        this.keys.map(([each]) => each),
      ) || '; `acscope fields` lists them'
    }`;
  }

  /**
   * Why the key's value can never have this name, or nothing if it can.
   * @param {string} key
   * @param {string} name
   */
  objectionToName(key, name) {
    const entries = this.entriesFor(key);
    const takes = entries.some(
      ([, kind, table]) => kind >= KIND.firstText || this.numberNamed(table, name) !== undefined,
    );
    if (takes || key.startsWith('evidence.')) return '';
    return `${key} is never ${name}${suggestion(
      name,
      entries.flatMap(([, , table]) => this.namesIn(table)),
    )}`;
  }
}
