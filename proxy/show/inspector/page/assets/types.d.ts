// The shapes that the C side sends, and the interface that hides whether a server or a file holds them.

// From physics/. document.c puts them before the scripts.
declare const GRAVITY_M_S2: number;
declare const LANDBLOCK_M: number;

type Camera = import('./panels/map_camera.js').Camera;
type MessageList = import('./panels/message_list.js').MessageList;
type Path = import('./model/track.js').Path;
type Pilot = import('./model/pilot.js').Pilot;
type Series = import('./model/track.js').Series;
type Store = import('./model/store.js').Store;
type Vocabulary = import('./filter/filter_vocabulary.js').Vocabulary;

/** A canvas that is ready to draw on, and its size in CSS pixels. */
interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
}

/** One line of the timeline format. */
type TimelineEvent = Record<string, any>;

/** A stretch of time, in seconds on the timeline's `t` axis. */
interface Span {
  from: number;
  to: number;
}

type Side = 'client' | 'server';
type Scope = 'movement' | 'object' | 'all';

/** How far the source has come. Rows are numbered from 0 and never renumbered. */
interface Progress {
  title: string;
  live: boolean;
  finished: boolean;
  /** Whether markers can be added, and whether a file keeps them. */
  writable: boolean;
  keeps_markers: boolean;
  geometry: boolean;
  start: number;
  end: number;
  /** Whether every message is in, and the comparison has come only as far as `compared`. */
  comparing: boolean;
  compared: number;
  first_row: number;
  end_row: number;
  findings: number;
  markers: number;
  /** Rises when an object appears or learns its name. */
  catalog: number;
  /** Rows that the memory limit pushed out. */
  dropped: number;
  notice: string;
}

interface TrackInfo {
  id: number;
  /** The player's track from before its id was known, which this one carries on; or 0. */
  earlier: number;
  session: number;
  object: string;
  name: string;
  player: boolean;
}
interface Catalog {
  sessions: number[];
  tracks: TrackInfo[];
  commands: Record<number, string>;
}

interface Finding {
  row: number;
  /** The row of the message that it is about; its own row if that message is gone. */
  message_row: number;
  track: number;
  t: number;
  /** When the episode that it tells of began. */
  since: number;
  session: number;
  kind: string;
  severity: string;
  summary: string;
}

interface Marker {
  t: number;
  note: string;
}

interface Row {
  id: number;
  t: number;
  packet: number;
  dir: string;
  name: string;
  who: string;
  tone: string;
  summary: string;
}

interface Detail {
  event: TimelineEvent;
  hex: string;
  /** Offset and size in the message, by dotted field path. */
  spans: Record<string, [number, number, ...(number | undefined)[]]>;
}

interface Query {
  filter: string;
  session: number;
  scope: Scope;
  track: number;
}

/** Flat x, y, z lists in a landblock's own frame. */
interface Geometry {
  floors: number[][];
  walls: number[][];
}

interface Source {
  watch(onProgress: (progress: Progress) => void, onLost: () => void): void;
  catalog(): Promise<Catalog>;
  findings(from: number): Promise<Finding[]>;
  markers(): Promise<Marker[]>;
  addMarker(t: number, note: string): Promise<void>;
  /** A track's records from row `from`; ask again from `next` for more. */
  track(id: number, from: number): Promise<{ records: DataView; next: number }>;
  /** The ids of matching rows from row `from`; ask again from `next` for more. */
  match(query: Query, from: number): Promise<{ ids: Uint32Array; next: number }>;
  rows(ids: number[]): Promise<Row[]>;
  detail(id: number): Promise<Detail | null>;
  /** The id of the last row at or before time `t`. */
  locate(t: number): Promise<number>;
  geometry(landblock: number): Promise<Geometry>;
}

/** Everything that the views show. */
interface State {
  progress: Progress;
  connected: boolean;
  problem: string;
  catalog: Catalog;
  findings: Finding[];
  markers: Marker[];
  session: number;
  trackId: number;
  /** Whether the user picked the object; until then the page keeps to the player. */
  picked: boolean;
  track: import('./model/track.js').Track;
  side: Side;
  cursor: number;
  view: Span;
  playing: boolean;
  following: boolean;
  speed: number;
  filter: string;
  scope: Scope;
  selectedRow: number;
  selectedFinding: Finding | null;
  theme: 'light' | 'dark';
  /** Has no value: it is touched when a panel changes size. */
  layout: null;
}

/** What a report holds ahead of its parts. */
interface Manifest {
  progress: Progress;
  catalog: Catalog;
  findings: Finding[];
  markers: Marker[];
  lists_samples: boolean;
  chunk_rows: number;
  chunk_times: number[];
}

/** A report's row has all that a filter needs: each span goes on with its field's kind and table of names. */
interface ReportRow extends Row, Detail {
  object: Record<string, any>;
  spans: Record<string, [number, number, number, number?]>;
}

/** A value in a filter: `number` if it reads as one, and `whole` if that is a whole number, 0 or more. */
interface Literal {
  word: string;
  number?: number;
  whole?: bigint;
}

type FilterNode =
  | { joiner: 'or' | 'and' | 'not'; parts: FilterNode[] }
  | { operator: string; key: string; literals: Literal[] };

/** In browsers since 2023, but newer than this TypeScript's library. */
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: 'deflate');
}
