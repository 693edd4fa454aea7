// Which part of the world the map shows. North is up, and a metre is as long across as down.
import { clamp } from '../base/numbers.js';

const LEAST_FITTED_SPAN_M = 12;
const FIT_PADDING_PX = 44;
/** The share of the view by which a followed body may stray from the middle. */
const FOLLOW_SHARE = 0.25;
const SCALE_LIMITS_PX_PER_M = { low: 0.005, high: 2000 };

export class Camera {
  constructor() {
    this.east = 0;
    this.north = 0;
    /** Pixels to the metre. */
    this.scale = 10;
    this.width = 1;
    this.height = 1;
  }

  /** @param {number} east */
  x(east) {
    return this.width / 2 + (east - this.east) * this.scale;
  }

  /** @param {number} north */
  y(north) {
    return this.height / 2 - (north - this.north) * this.scale;
  }

  /** The edges of the view, in metres. */
  get edges() {
    const [across, down] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return {
      west: this.east - across,
      east: this.east + across,
      south: this.north - down,
      north: this.north + down,
    };
  }

  /**
   * Frames the positions of each path from `first` up to `end`.
   * @param {{path: Path, first: number, end: number}[]} parts
   */
  fit(parts) {
    let [west, east, south, north] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const { path, first, end } of parts) {
      for (let index = first; index < end; index++) {
        const x = path.east(index);
        const y = path.north(index);
        if (!Number.isFinite(x + y)) continue;
        west = Math.min(west, x);
        east = Math.max(east, x);
        south = Math.min(south, y);
        north = Math.max(north, y);
      }
    }
    if (west > east) return;
    this.east = (west + east) / 2;
    this.north = (south + north) / 2;
    this.setScale(
      Math.min(
        (this.width - 2 * FIT_PADDING_PX) / Math.max(east - west, LEAST_FITTED_SPAN_M),
        (this.height - 2 * FIT_PADDING_PX) / Math.max(north - south, LEAST_FITTED_SPAN_M),
      ),
    );
  }

  /**
   * Moves by as little as keeps a place well within the view.
   * @param {number} east
   * @param {number} north
   */
  keepInView(east, north) {
    if (!Number.isFinite(east + north)) return;
    const [across, down] = [this.width, this.height].map((px) => (FOLLOW_SHARE * px) / this.scale);
    const isLost =
      Math.abs(east - this.east) > 4 * across || Math.abs(north - this.north) > 4 * down;
    this.east = isLost ? east : clamp(this.east, east - across, east + across);
    this.north = isLost ? north : clamp(this.north, north - down, north + down);
  }

  /** @param {number} scale */
  setScale(scale) {
    this.scale = clamp(scale, SCALE_LIMITS_PX_PER_M.low, SCALE_LIMITS_PX_PER_M.high);
  }

  /**
   * @param {number} right Pixels.
   * @param {number} down
   */
  drag(right, down) {
    this.east -= right / this.scale;
    this.north += down / this.scale;
  }

  /**
   * Zooms, keeping the ground under the pixel (x, y) where it is.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoom(factor, x, y) {
    this.drag(this.width / 2 - x, this.height / 2 - y);
    this.setScale(this.scale * factor);
    this.drag(x - this.width / 2, y - this.height / 2);
  }
}
