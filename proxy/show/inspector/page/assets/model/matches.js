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

  /**
   * Searches one slice further. Of calls that overlap, the first to be answered counts.
   * @param {Source} source
   */
  async extend(source) {
    const from = this.next;
    const { ids, next } = await source.match(this.query, from);
    if (this.next !== from) return;
    this.next = next;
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
