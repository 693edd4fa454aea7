// What lies under the paths: a grid, a scale, and the collision geometry when the source has any.
import { clearedSurface, themed } from '../base/canvas.js';
import { byId } from '../base/dom.js';
import { landblocksAround } from '../model/loader.js';
import { formatBrief, multiples, roundStep } from '../base/numbers.js';

const GRID_SPACING_PX = 44;
/**
 * Floors and walls within this height of the body's feet are its own storey; others are drawn
 * faintly.
 */
const STOREY_M = 2.5;

/**
 * @param {Surface} surface
 * @param {Camera} camera
 */
function drawMapGrid({ pen, width, height }, camera) {
  const step = roundStep(GRID_SPACING_PX / camera.scale);
  const { west, east, south, north } = camera.edges;
  pen.fillStyle = themed('grid');
  for (const x of multiples(west, east, step)) pen.fillRect(Math.round(camera.x(x)), 0, 1, height);
  for (const y of multiples(south, north, step)) pen.fillRect(0, Math.round(camera.y(y)), width, 1);
}

/**
 * @param {Surface} surface
 * @param {Camera} camera
 */
function drawScaleBar({ pen, width, height }, camera) {
  const step = roundStep(GRID_SPACING_PX / camera.scale);
  pen.fillStyle = themed('muted');
  pen.fillRect(14, height - 14, step * camera.scale, 2);
  pen.fillText(`${formatBrief(step)} m`, 14, height - 20);
  pen.fillText('N ↑', width - 32, 22);
}

/**
 * Sorts a landblock's polygons in view into those on the body's storey and the rest.
 * @param {number[][]} polygons
 * @param {number} landblock
 * @param {Camera} camera
 * @param {number} z
 */
function outlines(polygons, landblock, camera, z) {
  const [near, far] = [new Path2D(), new Path2D()];
  const [left, bottom] = [
    camera.x((landblock >> 8) * LANDBLOCK_M),
    camera.y((landblock & 0xff) * LANDBLOCK_M),
  ];
  for (const corners of polygons) {
    const axis = (/** @type {number} */ offset) =>
      corners.filter((_, index) => index % 3 === offset);
    const xs = axis(0).map((x) => left + x * camera.scale);
    const ys = axis(1).map((y) => bottom - y * camera.scale);
    const zs = axis(2);
    if (
      Math.max(...xs) < 0 ||
      Math.min(...xs) > camera.width ||
      Math.max(...ys) < 0 ||
      Math.min(...ys) > camera.height
    ) {
      continue;
    }
    const outline = Math.min(...zs) < z + STOREY_M && Math.max(...zs) > z - STOREY_M ? near : far;
    outline.moveTo(xs[xs.length - 1], ys[ys.length - 1]);
    xs.forEach((x, index) => outline.lineTo(x, ys[index]));
  }
  return { near, far };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{near: Path2D, far: Path2D}} floors
 * @param {{near: Path2D, far: Path2D}} walls
 */
function drawStoreys(pen, floors, walls) {
  pen.fillStyle = themed('floor');
  pen.strokeStyle = themed('wall');
  for (const [storey, strength] of /** @type {const} */ ([
    ['far', 0.3],
    ['near', 1],
  ])) {
    pen.globalAlpha = 0.8 * strength;
    pen.fill(floors[storey]);
    pen.globalAlpha = 0.2 * strength;
    pen.lineWidth = 1;
    pen.stroke(floors[storey]);
    pen.globalAlpha = strength;
    pen.lineWidth = 1.5;
    pen.stroke(walls[storey]);
  }
}

/**
 * @param {Camera} camera
 * @param {State} state
 * @param {number} z Of the body's feet.
 */
export function drawGround(camera, state, z) {
  const surface = clearedSurface(byId('map-ground'));
  drawMapGrid(surface, camera);
  for (const landblock of landblocksAround(state)) {
    const geometry = state.landblocks.get(landblock);
    if (!geometry) continue;
    const [floors, walls] = [geometry.floors, geometry.walls].map((polygons) =>
      outlines(polygons, landblock, camera, z),
    );
    drawStoreys(surface.pen, floors, walls);
  }
  drawScaleBar(surface, camera);
}
