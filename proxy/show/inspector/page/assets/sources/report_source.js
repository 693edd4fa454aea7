// The source behind a report: the parts that report.h describes, unpacked as they are needed.
import { byId } from '../base/dom.js';
import { parseExact } from '../base/exact_json.js';
import { filterMask } from '../filter/filter_match.js';
import { parseFilter } from '../filter/filter_parse.js';
import { Vocabulary } from '../filter/filter_vocabulary.js';
import { countLeading } from '../base/numbers.js';
import { NO_PROGRESS } from '../model/store.js';

/** row_listing in history.h. */
const LISTED = { always: 0, withAll: 1, byFilter: 2 };
const INDEX_COLUMNS = 3;
const MOST_CACHED_CHUNKS = 16;
const PART_POLL_MS = 30;

/** @returns {never} */
function reportDamage() {
  throw new Error('This part of the report is cut short or damaged.');
}

/** @param {string} base64 */
async function inflate(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  const packed = /** @type {ReadableStream} */ (new Response(bytes).body);
  return new Response(packed.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

/**
 * A part's bytes, once the browser has read that far into the file; null if the file has no such
 * part.
 * @param {string} id
 * @returns {Promise<Response | null>}
 */
async function unpackPart(id) {
  while (document.readyState === 'loading' && !(byId(id) && byId(id).nextSibling)) {
    await new Promise((resume) => setTimeout(resume, PART_POLL_MS));
  }
  if (!byId(id)) return byId('whole') ? null : reportDamage();
  return new Response(await inflate(byId(id).textContent || '').catch(reportDamage));
}

/**
 * The same for a part that every whole report has.
 * @param {string} id
 */
async function requirePart(id) {
  return (await unpackPart(id)) || reportDamage();
}

/** @implements {Source} */
export class ReportSource {
  constructor() {
    /** @type {Manifest} */
    this.manifest = JSON.parse(byId('report').textContent || '');
    /** @type {Map<number, Promise<Map<number, ReportRow>>>} */
    this.chunks = new Map();
    this.index = requirePart('index-0').then(
      async (part) => new Uint32Array(await part.arrayBuffer()),
    );
    /** @type {Promise<Vocabulary> | null} */
    this.words = null;
  }

  /** @type {Source['watch']} */
  watch(onProgress) {
    const { progress, lists_samples: listsSamples } = this.manifest;
    const omission = listsSamples
      ? ''
      : 'This long report plots its samples, but a filter cannot list them.';
    onProgress({ ...NO_PROGRESS, ...progress, notice: progress.notice + omission });
  }

  async catalog() {
    return this.manifest.catalog;
  }

  /** @param {number} from */
  async findings(from) {
    return this.manifest.findings.slice(from);
  }

  async checks() {
    return this.manifest.checks;
  }

  async markers() {
    return this.manifest.markers;
  }

  async changeMarker() {
    throw new Error('a report cannot be changed');
  }

  vocabulary() {
    this.words =
      this.words ||
      requirePart('vocabulary-0').then(async (part) => new Vocabulary(await part.json()));
    return this.words;
  }

  async three() {
    return (await requirePart('three-0')).text();
  }

  /** @param {number} id */
  async track(id) {
    const part = await unpackPart(`track-${id}`);
    return {
      records: new DataView(part ? await part.arrayBuffer() : new ArrayBuffer(0)),
      next: this.manifest.progress.end_row,
    };
  }

  /** @param {number} landblock */
  async geometry(landblock) {
    const part = await unpackPart(`geometry-${landblock}`);
    return part ? part.json() : null;
  }

  /**
   * A chunk's rows by id.
   * @param {number} number
   */
  chunk(number) {
    const loading =
      this.chunks.get(number) ||
      requirePart(`rows-${number}`).then(async (part) => {
        const { rows, shapes } = parseExact(await part.text());
        return new Map(
          rows.map((/** @type {any} */ row) => [
            row.id,
            Object.assign(row, { spans: shapes[row.shape] }),
          ]),
        );
      });
    this.chunks.delete(number);
    this.chunks.set(number, loading);
    if (this.chunks.size > MOST_CACHED_CHUNKS) this.chunks.delete(this.chunks.keys().next().value);
    return loading;
  }

  /** @param {number} id */
  async detail(id) {
    const { progress, chunk_rows: chunkRows } = this.manifest;
    if (id < progress.first_row || id >= progress.end_row) return null;
    return (await this.chunk(Math.floor((id - progress.first_row) / chunkRows))).get(id) || null;
  }

  /** @param {number[]} ids */
  async rows(ids) {
    const rows = [];
    for (const id of ids) rows.push(await this.detail(id));
    return /** @type {ReportRow[]} */ (rows.filter(Boolean));
  }

  /** @param {number} t */
  async locate(t) {
    const { progress, chunk_rows: chunkRows, chunk_times: times } = this.manifest;
    const number = Math.max(0, countLeading(times.length, (index) => times[index] <= t) - 1);
    const rows = [...(await this.chunk(number)).values()];
    const later = rows.findIndex((row) => row.t > t);
    const before = rows[(later < 0 ? rows.length : later) - 1];
    return before ? before.id : progress.first_row + number * chunkRows;
  }

  /**
   * The rows from `from` up to `end` that a query covers, before its filter is applied.
   * @param {Query} query
   * @param {number} from
   * @param {number} end
   */
  async inScope({ filter, session, scope, track }, from, end) {
    const index = await this.index;
    const widest = scope === 'movement' ? LISTED.always : filter ? LISTED.byFilter : LISTED.withAll;
    const ids = new Uint32Array(end - from);
    let count = 0;
    for (
      let id = from, at = (from - this.manifest.progress.first_row) * INDEX_COLUMNS;
      id < end;
      id++, at += INDEX_COLUMNS
    ) {
      const inSession = !session || !index[at] || index[at] === session;
      if (inSession && (!track || index[at + 1] === track) && index[at + 2] <= widest) {
        ids[count++] = id;
      }
    }
    return ids.subarray(0, count);
  }

  /** @type {Source['match']} */
  async match(query, from) {
    const { progress, run_rows: size } = this.manifest;
    if (!query.filter) {
      return { ids: await this.inScope(query, from, progress.end_row), next: progress.end_row };
    }
    const vocabulary = await this.vocabulary();
    const run = Math.floor((from - progress.first_row) / size);
    const first = progress.first_row + run * size;
    const next = Math.min(progress.end_row, first + size);
    const column = async (/** @type {string} */ name) => {
      const part = await unpackPart(`key-${name}-${run}`);
      return part ? part.json() : { steps: [], types: [], values: [] };
    };
    const test = parseFilter(query.filter, vocabulary);
    const mask = await filterMask(test, { size: next - first, column }, vocabulary);
    return { ids: (await this.inScope(query, from, next)).filter((id) => mask[id - first]), next };
  }
}
