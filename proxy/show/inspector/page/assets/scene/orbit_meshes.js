// A landblock's shapes as meshes, and the way back from a triangle to its shape.
import { themed } from '../base/canvas.js';

/** The lists of a Geometry, in the order of a shape's `first`, and how each is drawn. */
const FACE_SORTS = /** @type {const} */ ([
  { list: 'floors', words: 'walkable', tint: 'walkable', opacity: 1 },
  { list: 'walls', words: 'too steep to walk on', tint: 'steep', opacity: 1 },
  { list: 'ceilings', words: 'a ceiling', tint: 'steep', opacity: 1 },
  { list: 'ghosts', words: 'only drawn: nothing collides with it', tint: 'ghost', opacity: 0.12 },
]);

/** @param {string} tint */
export function sceneColour(tint) {
  return new THREE.Color(themed(tint).trim());
}

/** @param {number[]} coordinates */
function bufferOf(coordinates) {
  const buffer = new THREE.BufferGeometry();
  buffer.setAttribute('position', new THREE.Float32BufferAttribute(coordinates, 3));
  return buffer;
}

/**
 * Polygons as a mesh with their outlines. They show from the front only, so that a room can be seen
 * from outside it. `userData.faces` gives each triangle's polygon.
 * @param {number[][]} polygons
 * @param {string} tint
 * @param {number} opacity
 */
function polygonMesh(polygons, tint, opacity) {
  /** @type {number[][]} */
  const [triangles, edges, faces] = [[], [], []];
  polygons.forEach((corners, face) => {
    const corner = (/** @type {number} */ at) => corners.slice(at % corners.length).slice(0, 3);
    for (let at = 0; at < corners.length; at += 3) {
      edges.push(...corner(at), ...corner(at + 3));
      if (at < 6) continue;
      triangles.push(...corner(0), ...corner(at - 3), ...corner(at));
      faces.push(face);
    }
  });
  const surface = bufferOf(triangles);
  surface.computeVertexNormals();
  const isSolid = opacity === 1;
  const look = { color: sceneColour(tint), opacity, transparent: !isSolid, depthWrite: isSolid };
  const behindEdges = { polygonOffset: isSolid, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  const mesh = new THREE.Mesh(surface, new THREE.MeshLambertMaterial({ ...look, ...behindEdges }));
  const ink = { color: sceneColour(isSolid ? 'wall' : tint), opacity: 0.6, transparent: true };
  mesh.add(new THREE.LineSegments(bufferOf(edges), new THREE.LineBasicMaterial(ink)));
  mesh.userData.faces = faces;
  return mesh;
}

/**
 * One mesh for each sort of face, in the landblock's own frame.
 * @param {Geometry} geometry
 */
export function landblockMeshes(geometry) {
  const group = new THREE.Group();
  FACE_SORTS.forEach(({ list, tint, opacity }, sort) => {
    const mesh = polygonMesh(geometry[list], tint, opacity);
    Object.assign(mesh.userData, { geometry, sort });
    group.add(mesh);
  });
  return group;
}

/**
 * The index of the shape that a face of that sort belongs to.
 * @param {Geometry} geometry
 * @param {number} sort
 * @param {number} face
 */
function shapeOfFace({ shapes }, sort, face) {
  return shapes.filter(({ first }) => first[sort] <= face).length - 1;
}

/** @param {Shape} shape */
function nameShape({ kind, cell, model, index, part }) {
  const name = kind.replace('_', ' ');
  if (!model || kind === 'cell') return `${name} ${cell}${model ? `, environment ${model}` : ''}`;
  const piece =
    part && part !== model ? `, part ${index} (${part})` : index ? `, no. ${index}` : '';
  return `${name}: model ${model}${piece}, in cell ${cell}`;
}

/**
 * What a ray hit: its name, and a mesh that highlights it.
 * @param {any} hit One of a Raycaster's intersections with landblockMeshes.
 */
export function pickedShape({ object, faceIndex, face }) {
  const { geometry, sort, faces } = object.userData;
  const index = shapeOfFace(geometry, sort, faces[faceIndex]);
  const [shape, next] = geometry.shapes.slice(index);
  const polygons = FACE_SORTS.flatMap(({ list }, each) =>
    geometry[list].slice(shape.first[each], next && next.first[each]),
  );
  const highlight = polygonMesh(polygons, 'accent', 0.35);
  highlight.position.copy(object.parent.position);
  const slope = (Math.acos(face.normal.z) * 180) / Math.PI;
  const words = `${FACE_SORTS[sort].words} (${slope.toFixed(0)}°)`;
  return { name: `${nameShape(shape)}\n${words}`, highlight };
}

/**
 * The drawn-only shape nearest to a point of the landblock, and its corner there; or null.
 * @param {Geometry} geometry
 * @param {Point} point
 * @param {number} reach
 */
export function nearestGhost(geometry, { x, y, z }, reach) {
  let [best, least] = [-1, reach];
  const corner = { x, y, z };
  geometry.ghosts.forEach((corners, face) => {
    for (let at = 0; at < corners.length; at += 3) {
      const distance = Math.hypot(corners[at] - x, corners[at + 1] - y, corners[at + 2] - z);
      if (distance >= least) continue;
      [best, least] = [face, distance];
      [corner.x, corner.y, corner.z] = corners.slice(at, at + 3);
    }
  });
  return best < 0 ? null : { shape: geometry.shapes[shapeOfFace(geometry, 3, best)], corner };
}

/**
 * Gives back the graphics memory of a mesh or a group.
 * @param {any} root
 */
export function disposeMeshes(root) {
  root.traverse((/** @type {any} */ each) => {
    if (each.geometry) each.geometry.dispose();
    if (each.material) each.material.dispose();
  });
}
