// What is drawn over the 3D view, so that no wall hides it: paths, normals and labels.
import { clearedSurface, themed } from '../base/canvas.js';
import { byId } from '../base/dom.js';
import { flightAfter, hitOf, pointOf, reportedAt } from './orbit_bodies.js';

const ARC_STEPS = 16;
const NORMAL_LENGTH_M = 1.2;
const LABEL_HEIGHT_PX = 18;

export class OrbitOverlay {
  /** @param {(point: Point) => {x: number, y: number} | null} project Null behind the camera. */
  constructor(project) {
    this.project = project;
    this.surface = clearedSurface(byId('orbit-overlay'));
    this.pen = this.surface.pen;
    /** @type {{x: number, y: number, width: number}[]} */
    this.labels = [];
  }

  /**
   * @param {Point[]} points
   * @param {string} tint
   * @param {number} thickness
   * @param {number[]} dashes
   */
  line(points, tint, thickness, dashes = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: themed(tint), lineWidth: thickness });
    pen.setLineDash(dashes);
    pen.beginPath();
    points.map(this.project).forEach((pixel, index, all) => {
      if (pixel && all[index - 1]) pen.lineTo(pixel.x, pixel.y);
      else if (pixel) pen.moveTo(pixel.x, pixel.y);
    });
    pen.stroke();
    pen.setLineDash([]);
  }

  /**
   * @param {Point} point
   * @param {string} tint
   */
  dot(point, tint) {
    const pixel = this.project(point);
    if (!pixel) return;
    this.pen.fillStyle = themed(tint);
    this.pen.beginPath();
    this.pen.arc(pixel.x, pixel.y, 3.5, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /**
   * @param {Point} from
   * @param {Point} normal
   * @param {string} tint
   */
  arrow({ x, y, z }, normal, tint, length = NORMAL_LENGTH_M) {
    const tip = { x: x + normal.x * length, y: y + normal.y * length, z: z + normal.z * length };
    const [tail, head] = [this.project({ x, y, z }), this.project(tip)];
    this.line([{ x, y, z }, tip], tint, length < NORMAL_LENGTH_M ? 1 : 2);
    if (!tail || !head || length < NORMAL_LENGTH_M) return;
    this.pen.save();
    this.pen.translate(head.x, head.y);
    this.pen.rotate(Math.atan2(head.y - tail.y, head.x - tail.x));
    this.pen.fillStyle = themed(tint);
    this.pen.fill(new Path2D('M3 0L-7 4.5V-4.5Z'));
    this.pen.restore();
  }

  /**
   * Writes beside a point, clear of the labels so far.
   * @param {Point} point
   * @param {string} text
   * @param {string} tint
   * @param {number} rise Pixels above the point; below it if negative.
   */
  label(point, text, tint, rise = 16) {
    const [{ pen, surface }, pixel] = [this, this.project(point)];
    if (!pixel || pixel.x < 0 || pixel.x > surface.width) return;
    pen.font = `600 11px ${themed('sans')}`;
    const width = pen.measureText(text).width + 12;
    const x = Math.max(4, Math.min(surface.width - width - 4, pixel.x - width / 2));
    let y = pixel.y - rise;
    const isInTheWay = (/** @type {this['labels'][0]} */ other) =>
      Math.abs(other.y - y) <= LABEL_HEIGHT_PX && other.x < x + width && x < other.x + other.width;
    while (this.labels.some(isInTheWay)) y -= Math.sign(rise) * 4;
    this.labels.push({ x, y, width });
    Object.assign(pen, { strokeStyle: themed(tint), fillStyle: themed('panel'), lineWidth: 1 });
    pen.stroke(new Path2D(`M${pixel.x} ${pixel.y}V${y}`));
    pen.fillRect(x, y - LABEL_HEIGHT_PX / 2, width, LABEL_HEIGHT_PX);
    pen.strokeRect(x, y - LABEL_HEIGHT_PX / 2, width, LABEL_HEIGHT_PX);
    pen.fillStyle = themed(tint);
    pen.fillText(text, x + 6, y + 4);
  }

  /**
   * @param {Path} path
   * @param {Series} jumps
   * @param {Span[]} spans
   * @param {string} tint
   */
  reportedPath(path, jumps, spans, tint) {
    const { first, end } = path.within(...spans);
    for (let index = first; index < end; index++) {
      this.dot(pointOf(path, index), tint);
      if (index + 1 === end || !path.isJoined(index + 1)) continue;
      const steps = flightAfter(path, jumps, index) ? ARC_STEPS : 1;
      const [from, to] = [path.times[index], path.times[index + 1]];
      const between = Array.from({ length: steps - 1 }, (_, step) =>
        reportedAt(path, jumps, from + ((to - from) * (step + 1)) / steps),
      );
      this.line([pointOf(path, index), ...between, pointOf(path, index + 1)], tint, 2.5);
    }
  }

  /**
   * Each prediction starts again from a report, so each is a line of its own. A short stroke shows
   * the normal of whatever a sweep met.
   * @param {TrackSide} side
   * @param {Span[]} spans
   */
  predictedPath(side, spans) {
    const { sweep, body } = side;
    const { first, end } = sweep.within(...spans);
    /** @type {Map<number, Point[]>} */
    const runs = new Map();
    for (let index = first; index < end; index++) {
      const [run, hit] = [body.indexAt(sweep.times[index] - 1e-7), hitOf(side, index)];
      if (!runs.has(run)) runs.set(run, []);
      runs.get(run)?.push(pointOf(sweep, index));
      if (hit) this.arrow(pointOf(sweep, index), hit.normal, 'fault', 0.35);
    }
    for (const points of runs.values()) this.line(points, 'predicted', 2.5, [7, 4]);
  }
}
