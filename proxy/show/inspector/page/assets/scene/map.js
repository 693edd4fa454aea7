// The paths from above. The map shows the stretch between two teleports that the cursor is in.
import { clearedSurface, drawEmpty, themed } from '../base/canvas.js';
import { chosenFinding } from '../model/choice.js';
import { bindViewGestures, byId } from '../base/dom.js';
import { Camera } from './map_camera.js';
import { drawGround } from './map_ground.js';
import { whyUnloaded } from '../model/store.js';
import { POSITION, reportedPaths, shownPath, shownSide } from '../model/track.js';

/** More positions than this are strided over; a canvas cannot stroke them within a frame. */
const MOST_PATH_POINTS = 6000;
/** Each report gets a dot while no more than this many are in view. */
const MOST_PATH_DOTS = 400;
const PICK_RADIUS_PX = 12;
const NEARBY_M = 50;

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
   * @param {Pilot} pilot
   */
  constructor(store, pilot) {
    this.store = store;
    this.state = store.state;
    this.pilot = pilot;
    this.camera = new Camera();
    /** The report that the camera last followed, which leaves the user free to pan meanwhile. */
    this.followed = NaN;
    /** The camera, stretch, landblock and storey that the lower layers were drawn for. */
    this.scene = '';
  }

  get path() {
    return shownPath(this.state);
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
    return [this.camera.east, this.camera.north, this.stretch.from, ...storey].join();
  }

  /** The reports that the timeline shows, and the one on either side. */
  shownPart(path = this.path) {
    const [whole, near] = [path.within(this.stretch), path.around(this.state.view)];
    return { first: Math.max(whole.first, near.first), end: Math.min(whole.end, near.end) };
  }

  /**
   * In a diff, the shown part of the other side's path, unless that was made in another place. A
   * finding that the paths part shows both, however far apart they are.
   * @param {number} start Where the shown part of this side's begins.
   */
  nearbyPeer(start) {
    const { peer, side } = this.state;
    if (!peer) return [];
    const path = shownPath({ track: peer, side });
    const { first, end } = this.shownPart(path);
    const gap = Math.hypot(
      path.east(first) - this.path.east(start),
      path.north(first) - this.path.north(start),
    );
    return gap < NEARBY_M || chosenFinding(this.state)?.kind === 'path'
      ? [{ path, first, end }]
      : [];
  }

  /** Fits the path, or else keeps to the user's zoom and follows the body. */
  aim() {
    const { camera, path, index, state } = this;
    Object.assign(camera, { width: byId('map').clientWidth, height: byId('map').clientHeight });
    if (path.length === 0) return;
    if (state.mapScale > 0) {
      camera.setScale(state.mapScale);
      if (this.followed !== path.rows[index]) {
        camera.keepInView(path.east(index), path.north(index));
      }
    } else {
      const shown = this.shownPart();
      const own = shown.first < shown.end ? shown : { first: index, end: index + 1 };
      camera.fit([{ path, ...own }, ...this.nearbyPeer(own.first)]);
    }
    this.followed = path.rows[index];
  }

  draw() {
    const { camera, path, index, state } = this;
    if (byId('map').hidden) return;
    const surface = clearedSurface(byId('map-paths'));
    const [lower, upper] = reportedPaths(state);
    this.aim();
    drawGround(camera, state, path.value(index, POSITION.z));
    if (path.length === 0) {
      drawEmpty(surface, whyUnloaded(state) || 'No position was reported for this object');
    }
    this.drawPath(surface.pen, lower.path, lower.tint, upper.path.length > 0 ? 5 : 2);
    this.drawPath(surface.pen, state.track[shownSide(state)].predicted, 'predicted', 1.5);
    this.drawPath(surface.pen, upper.path, upper.tint, 2);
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
    const [whole, shown] = [path.within(this.stretch), this.shownPart(path)];
    pen.strokeStyle = pen.fillStyle = themed(tint);
    pen.lineWidth = 1;
    pen.globalAlpha = 0.25;
    if (tint !== 'predicted' && whole.end - whole.first > shown.end - shown.first) {
      this.strokePath(pen, path, whole);
    }
    const sparse = shown.end - shown.first <= MOST_PATH_DOTS;
    pen.globalAlpha = thickness > 2 ? 0.45 : 1;
    pen.lineWidth = sparse ? thickness : 1;
    pen.setLineDash(tint === 'predicted' && sparse ? [5, 4] : []);
    this.strokePath(pen, path, shown);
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
   * Leaves a gap where the reports are too far apart to tell the way.
   * @param {CanvasRenderingContext2D} pen
   * @param {Path} path
   * @param {{first: number, end: number}} range
   */
  strokePath(pen, path, { first, end }) {
    const stride = Math.ceil((end - first) / MOST_PATH_POINTS);
    pen.beginPath();
    for (let index = first; index < end; index += stride) {
      const [x, y] = [this.camera.x(path.east(index)), this.camera.y(path.north(index))];
      if (path.isJoined(index)) pen.lineTo(x, y);
      else pen.moveTo(x, y);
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
    const { first, end } = predicted.within(this.stretch, state.view);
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
    const shown = [...findings.values()]
      .filter(({ track, t }) => track === trackId && t >= from && t <= to)
      .slice(0, MOST_PATH_DOTS);
    pen.lineWidth = 1.5;
    for (const severity of ['note', 'fault']) {
      pen.strokeStyle = themed(severity);
      pen.beginPath();
      const ringed = new Set();
      for (const finding of shown.filter((each) => each.severity === severity)) {
        const index = path.indexAt(finding.t);
        if (index < 0) continue;
        const [x, y] = [this.camera.x(path.east(index)), this.camera.y(path.north(index))];
        const pixel = `${Math.round(x)},${Math.round(y)}`;
        if (!ringed.has(pixel)) traceCircle(pen, x, y, 13);
        ringed.add(pixel);
      }
      pen.stroke();
    }
  }

  /** Draws an arrow at the last position reported before the cursor. */
  drawBody() {
    const { pen } = clearedSurface(byId('map-body'));
    const { path, index, camera } = this;
    if (path.length === 0) return;
    pen.translate(camera.x(path.east(index)), camera.y(path.north(index)));
    pen.rotate((path.value(index, POSITION.heading) * Math.PI) / 180);
    const arrow = new Path2D('M0 -10L7 7L0 3.5L-7 7Z');
    Object.assign(pen, { fillStyle: themed('text'), strokeStyle: themed('panel'), lineWidth: 3 });
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  onCursor() {
    if (this.state.mapScale > 0) this.aim();
    if (this.scene === this.currentScene()) this.drawBody();
    else this.draw();
  }

  /**
   * Goes to the report nearest to a pixel, if any is near.
   * @param {number} x
   * @param {number} y
   */
  click(x, y) {
    const { path, camera } = this;
    const { first, end } = path.within(this.stretch);
    let [best, least] = [-1, PICK_RADIUS_PX];
    for (let index = first; index < end; index++) {
      const distance = Math.hypot(camera.x(path.east(index)) - x, camera.y(path.north(index)) - y);
      if (distance < least) [best, least] = [index, distance];
    }
    if (best < 0) return;
    this.store.set({ selectedRow: path.rows[best], findingRow: -1 });
    this.pilot.seek(path.times[best]);
  }

  /** @type {Camera['drag']} */
  drag(right, down) {
    this.camera.drag(right, down);
    this.zoom(1, 0, 0);
  }

  /** @type {Camera['zoom']} */
  zoom(factor, x, y) {
    this.camera.zoom(factor, x, y);
    this.store.set({ mapScale: this.camera.scale });
    this.store.touch('mapScale');
  }
}

/**
 * @param {Store} store
 * @param {Pilot} pilot
 */
export function startMap(store, pilot) {
  const map = new MapView(store, pilot);
  bindViewGestures(byId('map'), map);
  store.subscribe(
    [
      'track',
      'peer',
      'side',
      'view',
      'findings',
      'findingRow',
      'landblocks',
      'mapScale',
      'scene',
      'theme',
      'layout',
      'connected',
    ],
    () => map.draw(),
  );
  store.subscribe(['cursor'], () => map.onCursor());
}
