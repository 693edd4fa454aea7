// The rows that match one query, as far as the search has come.
import { countLeading } from '../base/numbers.js';
import { grown } from './track.js';

export class Matches {
  /**
   * @param {Query} query
   * @param {number} from
   */
  constructor(query, from) {
    this.query = query;
    this.from = from;
    this.next = from;
    this.length = 0;
    this.ids = new Uint32Array(0);
    this.refusal = '';
  }

  /** @param {Uint32Array} ids */
  append(ids) {
    if (this.length + ids.length > this.ids.length) {
      this.ids = grown(this.ids, 2 * (this.length + ids.length));
    }
    this.ids.set(ids, this.length);
    this.length += ids.length;
  }

  /**
   * The index of the last match at or before a row, or -1.
   * @param {number} id
   */
  indexOf(id) {
    return countLeading(this.length, (index) => this.ids[index] <= id) - 1;
  }
}
