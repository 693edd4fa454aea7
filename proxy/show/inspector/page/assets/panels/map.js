// The paths from above. The map shows the stretch between two teleports that the cursor is in.
import { clearedSurface, drawEmpty, themed } from '../base/canvas.js';
import { byId, onDrag, wheelPixels } from '../base/dom.js';
import { Camera } from './map_camera.js';
import { Ground } from './map_ground.js';
import { formatHex } from '../base/numbers.js';
import { LONGEST_JOIN_S } from './plots.js';
import { WHEEL_DOUBLING_PX } from './time_axis.js';
import { POSITION, shownSide } from '../model/track.js';

/** More positions than this are strided over; a canvas cannot stroke them within a frame. */
const MOST_PATH_POINTS = 6000;
/** Each report gets a dot while no more than this many are in view. */
const MOST_PATH_DOTS = 400;
const PICK_RADIUS_PX = 12;
const DRAG_THRESHOLD_PX = 4;

/**
 * The positions that fall within every span, as a half-open range.
 * @param {Path} path
 * @param {...Span} spans
 */
function positionsWithin(path, ...spans) {
  const from = Math.max(...spans.map((span) => span.from));
  const before = path.indexAt(from);
  return {
    first: before >= 0 && path.times[before] === from ? before : before + 1,
    end: path.indexAt(Math.min(...spans.map((span) => span.to))) + 1,
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function traceCircle(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

class MapView {
  /**
   * @param {Store} store
   * @param {Source} source
   */
  constructor(store, source) {
    this.state = store.state;
    this.camera = new Camera();
    this.ground = new Ground(source, () => this.draw());
    /** Whether the user has placed the camera. */
    this.placed = false;
    /** The stretch, landblock and storey that the lower layers were drawn for. */
    this.scene = '';
  }

  /** The path that the camera and the read-out go by. */
  get path() {
    const { track } = this.state;
    const own = track[shownSide(this.state)].position;
    return own.length > 0 ? own : track.server.position;
  }

  get index() {
    return Math.max(0, this.path.indexAt(this.state.cursor));
  }

  get stretch() {
    return this.path.stretchAt(this.state.cursor);
  }

  currentScene() {
    const { path, index } = this;
    const storey = this.state.progress.geometry
      ? [path.words[index] >>> 16, Math.round(path.value(index, POSITION.z))]
      : [];
    return [this.stretch.from, ...storey].join();
  }

  refit() {
    this.placed = false;
    this.draw();
  }

  draw() {
    const { camera, path, index, state } = this;
    const surface = clearedSurface(byId('map-paths'));
    Object.assign(camera, { width: surface.width, height: surface.height });
    if (!this.placed && path.length > 0) {
      const { first, end } = positionsWithin(path, this.stretch, state.view);
      if (first < end) camera.fit(path, first, end);
      else camera.fit(path, index, index + 1);
    }
    const standing = state.progress.geometry && path.length > 0;
    this.ground.draw(
      camera,
      standing ? { cell: path.words[index], z: path.value(index, POSITION.z) } : null,
    );
    if (path.length === 0) drawEmpty(surface, 'No position was reported for this object');
    this.drawPath(surface.pen, state.track.server.position, 'server', 5);
    this.drawPath(surface.pen, state.track[shownSide(state)].predicted, 'predicted', 1.5);
    this.drawPath(surface.pen, state.track.client.position, 'client', 2);
    this.drawMisses(surface.pen);
    this.drawFindings(surface.pen);
    this.scene = this.currentScene();
    this.drawBody();
  }

  /**
   * Draws the whole stretch faintly, and the part that the timeline shows in full.
   * @param {CanvasRenderingContext2D} pen
   * @param {Path} path
   * @param {string} tint
   * @param {number} thickness
   */
  drawPath(pen, path, tint, thickness) {
    const [whole, shown] = [
      positionsWithin(path, this.stretch),
      positionsWithin(path, this.stretch, this.state.view),
    ];
    pen.strokeStyle = pen.fillStyle = themed(tint);
    pen.lineWidth = 1;
    pen.globalAlpha = 0.25;
    if (tint !== 'predicted' && whole.end - whole.first > shown.end - shown.first) {
      this.strokePath(pen, path, whole);
    }
    const sparse = shown.end - shown.first <= MOST_PATH_DOTS;
    pen.globalAlpha = tint === 'server' && this.state.track.has('client') ? 0.45 : 1;
    pen.lineWidth = sparse ? thickness : 1;
    pen.setLineDash(tint === 'predicted' && sparse ? [5, 4] : []);
    this.strokePath(pen, path, shown, tint === 'predicted' ? LONGEST_JOIN_S : Infinity);
    pen.setLineDash([]);
    pen.beginPath();
    for (let index = shown.first; sparse && index < shown.end; index++) {
      traceCircle(
        pen,
        this.camera.x(path.east(index)),
        this.camera.y(path.north(index)),
        thickness / 2 + 1.5,
      );
    }
    pen.fill();
    pen.globalAlpha = 1;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Path} path
   * @param {{first: number, end: number}} range
   * @param {number} longestJoin Seconds.
   */
  strokePath(pen, path, { first, end }, longestJoin = Infinity) {
    const stride = Math.ceil((end - first) / MOST_PATH_POINTS);
    pen.beginPath();
    for (let index = first; index < end; index += stride) {
      const [x, y] = [this.camera.x(path.east(index)), this.camera.y(path.north(index))];
      if (path.isBreak(index) || path.times[index] - path.times[index - 1] > longestJoin) {
        pen.moveTo(x, y);
      } else pen.lineTo(x, y);
    }
    pen.stroke();
  }

  /**
   * Ties each prediction to the report that it was made for.
   * @param {CanvasRenderingContext2D} pen
   */
  drawMisses(pen) {
    const { camera, state } = this;
    const { position, predicted } = state.track[shownSide(state)];
    const { first, end } = positionsWithin(predicted, this.stretch, state.view);
    if (end - first > MOST_PATH_DOTS) return;
    pen.strokeStyle = themed('across');
    pen.lineWidth = 1;
    pen.beginPath();
    for (let index = first; index < end; index++) {
      const report = position.indexAt(predicted.times[index]);
      pen.moveTo(camera.x(predicted.east(index)), camera.y(predicted.north(index)));
      pen.lineTo(camera.x(position.east(report)), camera.y(position.north(report)));
    }
    pen.stroke();
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawFindings(pen) {
    const {
      path,
      stretch,
      state: { findings, trackId, view },
    } = this;
    const [from, to] = [Math.max(stretch.from, view.from), Math.min(stretch.to, view.to)];
    const shown = findings
      .filter(({ track, t }) => track === trackId && t >= from && t <= to)
      .slice(0, MOST_PATH_DOTS);
    pen.lineWidth = 1.5;
    for (const severity of ['note', 'fault']) {
      pen.strokeStyle = themed(severity);
      pen.beginPath();
      for (const finding of shown.filter((each) => each.severity === severity)) {
        const index = path.indexAt(finding.t);
        if (index >= 0) {
          traceCircle(pen, this.camera.x(path.east(index)), this.camera.y(path.north(index)), 13);
        }
      }
      pen.stroke();
    }
  }

  /** Draws an arrow at the last position reported before the cursor. */
  drawBody() {
    const { pen } = clearedSurface(byId('map-body'));
    const { path, index, camera } = this;
    byId('map-where').hidden = path.length === 0;
    if (path.length === 0) return;
    const [x, y, z, heading] = [POSITION.x, POSITION.y, POSITION.z, POSITION.heading].map(
      (column) => path.value(index, column),
    );
    const origin = [x, y, z].map((part) => part.toFixed(2)).join('  ');
    const cell = `0x${formatHex(path.words[index], 8)}`;
    byId('map-where').textContent = `${cell}  ${heading.toFixed(1)}°\n${origin}`;
    pen.translate(camera.x(path.east(index)), camera.y(path.north(index)));
    pen.rotate((heading * Math.PI) / 180);
    const arrow = new Path2D('M0 -10L7 7L0 3.5L-7 7Z');
    Object.assign(pen, { fillStyle: themed('text'), strokeStyle: themed('panel'), lineWidth: 3 });
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  onCursor() {
    if (this.scene === this.currentScene()) this.drawBody();
    else if (this.scene.split(',')[0] === String(this.stretch.from)) this.draw();
    else this.refit();
  }

  /**
   * The report nearest to a pixel, or -1 if none is near.
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    const { path, camera } = this;
    const { first, end } = positionsWithin(path, this.stretch);
    let [best, least] = [-1, PICK_RADIUS_PX];
    for (let index = first; index < end; index++) {
      const distance = Math.hypot(camera.x(path.east(index)) - x, camera.y(path.north(index)) - y);
      if (distance < least) [best, least] = [index, distance];
    }
    return best;
  }
}

/**
 * @param {Store} store
 * @param {Source} source
 * @param {Pilot} pilot
 */
export function startMap(store, source, pilot) {
  const map = new MapView(store, source);
  const area = byId('map');
  const local = (/** @type {MouseEvent} */ event) => {
    const box = area.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  let [last, dragged] = [{ x: 0, y: 0 }, false];
  onDrag(area, (event, press) => {
    const { x, y } = local(event);
    if (event === press) [last, dragged] = [{ x, y }, false];
    if (!dragged && Math.hypot(x - last.x, y - last.y) < DRAG_THRESHOLD_PX) return;
    map.camera.drag(x - last.x, y - last.y);
    [last, dragged, map.placed] = [{ x, y }, true, true];
    map.draw();
  });
  area.onclick = () => {
    const index = dragged ? -1 : map.pick(last.x, last.y);
    if (index < 0) return;
    store.set({ selectedRow: map.path.rows[index], selectedFinding: null });
    pilot.seek(map.path.times[index]);
  };
  area.addEventListener(
    'wheel',
    (event) => {
      const { x, y } = local(event);
      event.preventDefault();
      map.camera.zoom(2 ** (-wheelPixels(event).y / WHEEL_DOUBLING_PX), x, y);
      map.placed = true;
      map.draw();
    },
    { passive: false },
  );
  byId('map-fit').onclick = () => map.refit();
  store.subscribe(['trackId', 'selectedFinding'], () => (map.placed = false));
  store.subscribe(['track', 'side', 'view', 'findings', 'theme', 'layout'], () => map.draw());
  store.subscribe(['cursor'], () => map.onCursor());
}
