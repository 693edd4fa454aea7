// The shapes that the C side sends, and the interface that hides whether a server or a file holds them.

// From physics/. document.c puts them before the scripts.
declare const GRAVITY_M_S2: number;
declare const LANDBLOCK_M: number;

// orbit.js loads three.js when it is needed.
declare const THREE: any;

type Camera = import('./scene/map_camera.js').Camera;
type MessageList = import('./panels/message_list.js').MessageList;
type Path = import('./model/track.js').Path;
type Pilot = import('./model/pilot.js').Pilot;
type Series = import('./model/track.js').Series;
type Store = import('./model/store.js').Store;
type Track = import('./model/track.js').Track;
type TrackSide = Track['client'];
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
type Scope = 'movement' | 'object' | 'session' | 'all';
type MarkerChange = 'add' | 'remove';

interface Point {
  x: number;
  y: number;
  z: number;
}

/** Degrees from north and down from level in which the 3D camera looks, and metres to its target. */
interface Orbit {
  bearing: number;
  pitch: number;
  distance: number;
}

/** How far the source has come. Rows are numbered from 0 and never renumbered. */
interface Progress {
  title: string;
  live: boolean;
  finished: boolean;
  /** Whether markers can be added, and whether a file keeps them. */
  writable: boolean;
  keeps_markers: boolean;
  /** The file to replay, and where a client should connect; either may be empty. */
  recording: string;
  address: string;
  /** Whether acscope is about to end. */
  closing: boolean;
  /** The latest notices that stderr got, and how many there have been. */
  told: string[];
  told_count: number;
  /** The names of A and B in a diff, which are sessions 1 and 2; otherwise empty. */
  sides: string[];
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
  marker_revision: number;
  /** Rises when an object appears or learns its name. */
  catalog: number;
  /** Rows that the memory limit pushed out. */
  dropped: number;
  notice: string;
  /** Added by the page: tells one run of acscope from the next. */
  run: string;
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
  /** `to` is absent while a session goes on. `file` is empty unless there are several. */
  spans: { session: number; file: string; from: number; to?: number }[];
  /** The objects that moved, and the others. */
  tracks: TrackInfo[];
  still: TrackInfo[];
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
  /** Its kind's place in the verdict's order. */
  rank: number;
  /** These are empty where they do not apply. */
  blame: string;
  cause: string;
  cause_id: string;
  teleloc: string;
  field: string;
  sent: string;
  expected: string;
}

/** A closing line of `compare`. */
type Check =
  | { type: 'remark'; summary: string }
  | { type: 'check'; topic: string; checked: number; unchecked: number; reasons: { reason: string; count: number }[] };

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
  session: number;
  track: number;
  tone: string;
  summary: string;
}

interface Detail {
  event: TimelineEvent;
  hex: string;
  /** Offset and size in the message, by dotted field path. */
  spans: Record<string, [number, number]>;
}

interface Query {
  filter: string;
  session: number;
  scope: Scope;
  track: number;
}

/** Polygons as flat x, y, z lists in a landblock's own frame. Ghosts are only drawn. */
interface Geometry {
  floors: number[][];
  walls: number[][];
  ceilings: number[][];
  ghosts: number[][];
  shapes: Shape[];
}

interface Shape {
  kind: string;
  cell: string;
  model?: string;
  index?: number;
  part?: string;
  /** Where its polygons begin in each of the four lists. */
  first: number[];
}

interface Source {
  watch(onProgress: (progress: Progress) => void, onLost: () => void): void;
  catalog(): Promise<Catalog>;
  findings(from: number): Promise<Finding[]>;
  markers(): Promise<Marker[]>;
  checks(): Promise<Check[]>;
  changeMarker(change: MarkerChange, marker: Marker): Promise<void>;
  vocabulary(): Promise<Vocabulary>;
  /** The text of three.js. */
  three(): Promise<string>;
  /** A track's records from row `from`; ask again from `next` for more. */
  track(id: number, from: number): Promise<{ records: DataView; next: number }>;
  /** The ids of matching rows from row `from`; ask again from `next` for more. */
  match(query: Query, from: number): Promise<{ ids: Uint32Array; next: number }>;
  rows(ids: number[]): Promise<Row[]>;
  detail(id: number): Promise<Detail | null>;
  /** The id of the last row at or before time `t`. */
  locate(t: number): Promise<number>;
  /** Null for one that a report does not hold. */
  geometry(landblock: number): Promise<Geometry | null>;
}

/** What the user is looking at. It has no other home than the store and, through link.js, the URL. */
interface ViewState {
  /** Until the user moves, the view grows with the recording as it loads. */
  untouched: boolean;
  following: boolean;
  cursor: number;
  view: Span;
  speed: number;
  session: number;
  trackId: number;
  /** Whether the user picked the object; until then the page keeps to the player. */
  picked: boolean;
  side: Side;
  filter: string;
  /** Empty until the user chooses one. */
  scope: Scope | '';
  /** Row numbers, or -1. */
  selectedRow: number;
  findingRow: number;
  field: string;
  scene: 'map' | '3d';
  /** Pixels to the metre, or 0 to fit the path. */
  mapScale: number;
  orbit: Orbit | null;
}

/** Everything that the views show. */
interface State extends ViewState {
  progress: Progress;
  connected: boolean;
  problem: string;
  catalog: Catalog;
  /** By row, in order of arrival. */
  findings: Map<number, Finding>;
  checks: Check[];
  markers: Marker[];
  track: Track;
  /** In a diff, the other side's. */
  peer: Track | null;
  landblocks: Map<number, Geometry | null>;
  playing: boolean;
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
  checks: Check[];
  lists_samples: boolean;
  run_rows: number;
  chunk_rows: number;
  chunk_times: number[];
}

interface ReportRow extends Row, Detail {}

/** Each key has a type: see page_vocabulary.h. */
interface WrittenVocabulary {
  built_in: string[];
  keys: [string, number][];
  tables: [number, string][][];
}

/** One key's values as text, each with its type and how many rows after the previous value it is. */
interface KeyColumn {
  steps: number[];
  types: number[];
  values: string[];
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
