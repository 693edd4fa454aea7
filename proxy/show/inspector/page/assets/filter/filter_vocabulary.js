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

/** Hex digits that a number could be, with or without "0x". */
const HEX_WORD = /^(0x)?[\da-f]{1,8}$/i;
/** The directions, by who sends. */
const SENDERS = new Map([
  ['client', 'c2s'],
  ['server', 's2c'],
]);

/**
 * A field's kind and its table of names, as page_vocabulary.h packs them.
 * @param {number} type
 */
export function unpackType(type) {
  return { kind: type & 15, table: type >> 4 ? (type >> 4) - 1 : undefined };
}

/**
 * Lowers A to Z, and no other letter.
 * @param {string} text
 */
export function foldCase(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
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
 * "; did you mean X?", or nothing if no candidate is near. The rules are those of nearest.c.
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
  /** @param {WrittenVocabulary} written */
  constructor({ built_in: builtIn, keys, tables }) {
    /** The keys that are not fields. */
    this.builtIn = new Set(builtIn);
    this.keys = keys.map(([key, type]) => ({ key, ...unpackType(type) }));
    this.names = tables.map((table) => table.map(([, name]) => name));
    this.values = tables.map(
      (table) => new Map(table.map(([value, name]) => [foldCase(name), value])),
    );
  }

  /** @param {string} asked */
  entriesFor(asked) {
    return this.keys.filter(({ key }) => this.columnOf(key) === this.columnOf(asked));
  }

  /**
   * A key's one name, as key_columns.h gives it.
   * @param {string} key
   */
  columnOf(key) {
    return this.builtIn.has(key) ? `@${key}` : key.replace(/^fields\./, '');
  }

  /**
   * The names that a key's value can have.
   * @param {string} key
   */
  namesFor(key) {
    return this.entriesFor(key).flatMap(({ table }) => this.namesIn(table));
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
    if (this.namesFor('name').includes(key)) return `${key} is a message; write name == ${key}`;
    if (HEX_WORD.test(key) && /^0x/i.test(key)) {
      return `${key} is a value; write ${key.length > 6 ? 'object' : 'opcode'} == ${key}`;
    }
    const known = this.keys.map((each) => each.key);
    const mend = suggestion(key, known) || '; `acscope fields` lists them';
    return `no event has the key ${key}${mend}`;
  }

  /**
   * Why the key's value can never have this name, or nothing if it can.
   * @param {string} key
   * @param {string} name
   */
  objectionToName(key, name) {
    const takes = this.entriesFor(key).some(
      ({ kind, table }) => kind >= KIND.firstText || this.numberNamed(table, name) !== undefined,
    );
    if (takes || key.startsWith('evidence.')) return '';
    const meant =
      (key === 'dir' && SENDERS.get(name)) ||
      (HEX_WORD.test(name) && /\d/.test(name) && `0x${name}`);
    const mend = meant ? `; did you mean ${meant}?` : suggestion(name, this.namesFor(key));
    return `${key} is never ${name}${mend}`;
  }
}
