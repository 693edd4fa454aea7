// The 3D view: the game's shapes around the body at the cursor, which the camera orbits.
import { chosenFinding } from '../model/choice.js';
import { bindViewGestures, byId, element, setText } from '../base/dom.js';
import { landblocksAround } from '../model/loader.js';
import { clamp, formatBrief, formatHex } from '../base/numbers.js';
import { predictedAt, reportedAt, spheresAt } from './orbit_bodies.js';
import {
  disposeMeshes,
  landblockMeshes,
  nearestGhost,
  pickedShape,
  sceneColour,
} from './orbit_meshes.js';
import { OrbitOverlay } from './orbit_overlay.js';
import { POSITION, reportedPaths, shownPath, shownSide } from '../model/track.js';

/** The paths are drawn this far before and after the cursor. */
const PATH_REACH_S = 6;
/** A drawn-only part this near to the body is named. */
const GHOST_REACH_M = 3;
const ORBIT_DEGREES_PER_PX = 0.4;
/** The first view looks across the body's way from a little behind, which shows a slope best. */
const FIRST_ORBIT = { turn: -66, pitch: 20, distance: 11 };

/** @param {Point} normal */
function describeNormal({ x, y, z }) {
  return `normal (${[x, y, z].map(formatBrief).join(', ')})`;
}

/**
 * Draws the normals of the prediction's sweep, and says what they belong to.
 * @param {OrbitOverlay} overlay
 * @param {ReturnType<typeof predictedAt>} predicted
 */
function showContacts(overlay, predicted) {
  const lines = [];
  if (predicted) {
    const { place, ground, hit } = predicted;
    if (ground) overlay.arrow(place, ground, 'text');
    lines.push(ground ? element('div', '', `ground, ${describeNormal(ground)}`) : '');
    if (hit) {
      const shape = hit.shape ? `${hit.shape} 0x${formatHex(hit.id, 8)}` : 'a surface';
      overlay.arrow({ ...place, z: place.z + 0.5 }, hit.normal, 'fault');
      lines.push(element('div', 'hit', `meets ${shape}, ${describeNormal(hit.normal)}`));
    }
  }
  byId('orbit-contacts').replaceChildren(...lines.filter(Boolean));
}

class OrbitView {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.state = store.state;
    this.renderer = new THREE.WebGLRenderer({
      canvas: byId('orbit-world'),
      antialias: true,
      alpha: true,
    });
    this.camera = new THREE.PerspectiveCamera(38, 1, 0.1, 1000);
    this.camera.up.set(0, 0, 1);
    this.scene = new THREE.Scene();
    const sun = new THREE.DirectionalLight(0xffffff, 0.35);
    sun.position.set(0.35, -0.6, 1);
    this.world = new THREE.Group();
    this.bodies = new THREE.Group();
    /** The shape that was clicked. */
    this.picked = new THREE.Group();
    this.scene.add(
      new THREE.AmbientLight(0xffffff, 0.7),
      sun,
      this.world,
      this.bodies,
      this.picked,
    );
    /** The corner of the body's landblock. Floats would not do for the whole world. */
    this.origin = new THREE.Vector3();
    this.built = '';
    /** @type {Orbit | null} What is used until the user turns the camera. */
    this.usual = null;
  }

  /** @param {Point} point */
  local({ x, y, z }) {
    return new THREE.Vector3(x, y, z).sub(this.origin);
  }

  /** @param {any} group */
  empty(group) {
    disposeMeshes(group);
    group.remove(...group.children);
  }

  buildWorld() {
    const { landblocks, theme } = this.state;
    const around = landblocksAround(this.state);
    const key = [theme, around[0], ...around.filter((each) => landblocks.get(each))].join();
    if (key === this.built) return;
    this.built = key;
    this.click(NaN, NaN);
    this.empty(this.world);
    const cornerOf = (/** @type {number} */ id) =>
      new THREE.Vector3(id >> 8, id & 0xff, 0).multiplyScalar(LANDBLOCK_M);
    this.origin = cornerOf(around[0]);
    for (const landblock of around) {
      const geometry = landblocks.get(landblock);
      if (!geometry) continue;
      const meshes = landblockMeshes(geometry);
      meshes.position.copy(this.local(cornerOf(landblock)));
      this.world.add(meshes);
    }
  }

  /**
   * Puts the two spheres of each body in place.
   * @param {{place: Point, tint: string}[]} bodies
   */
  placeBodies(bodies) {
    const spheres = spheresAt(this.state.track[shownSide(this.state)], this.state.cursor);
    while (this.bodies.children.length < 2 * bodies.length) {
      const look = new THREE.MeshPhongMaterial({ transparent: true, shininess: 40 });
      this.bodies.add(new THREE.Mesh(new THREE.SphereBufferGeometry(1, 24, 16), look));
    }
    this.bodies.children.forEach((/** @type {any} */ mesh, /** @type {number} */ index) => {
      const [body, [height, radius]] = [bodies[index >> 1], spheres[index & 1]];
      mesh.visible = Boolean(body) && radius > 0;
      if (!mesh.visible) return;
      mesh.position.copy(this.local({ ...body.place, z: body.place.z + height }));
      // The first is a hair larger, so that two in one place do not flicker.
      mesh.scale.setScalar(radius * (index < 2 ? 1.01 : 1));
      Object.assign(mesh.material, {
        color: sceneColour(body.tint),
        opacity: index < 2 ? 0.9 : 0.55,
      });
    });
    return Math.max(...spheres.map(([height, radius]) => height + radius));
  }

  /**
   * At a finding the camera takes in both bodies, and otherwise it keeps to the reported one.
   * @param {Point[]} places
   */
  aim([body, other = body]) {
    const { camera, state } = this;
    const [path, finding] = [shownPath(state), chosenFinding(state)];
    const gap = this.local(body).distanceTo(this.local(other));
    const takesBoth = finding && finding.t === state.cursor && gap < 40;
    const heading = path.value(Math.max(0, path.indexAt(state.cursor)), POSITION.heading) || 0;
    this.usual = this.usual || {
      bearing: heading + FIRST_ORBIT.turn,
      pitch: FIRST_ORBIT.pitch,
      distance: Math.max(FIRST_ORBIT.distance, takesBoth ? 1.75 * gap : 0),
    };
    const { bearing, pitch, distance } = state.orbit || this.usual;
    const [round, down] = [bearing, pitch].map((degrees) => (degrees * Math.PI) / 180);
    const target = this.local(body).lerp(this.local(other), takesBoth ? 0.5 : 0);
    const look = new THREE.Vector3(Math.sin(round), Math.cos(round), -Math.tan(down));
    target.z += 1;
    camera.position.copy(target).sub(look.setLength(distance));
    camera.lookAt(target);
    camera.aspect = byId('orbit').clientWidth / byId('orbit').clientHeight;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** @param {Point} point */
  project(point) {
    const { x, y, z } = this.local(point).project(this.camera);
    const { clientWidth: width, clientHeight: height } = byId('orbit');
    return Math.abs(z) <= 1 ? { x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 } : null;
  }

  /**
   * @param {OrbitOverlay} overlay
   * @param {Point} body
   */
  nameGhost(overlay, body) {
    const geometry = this.state.landblocks.get(landblocksAround(this.state)[0]);
    const near = geometry && nearestGhost(geometry, this.local(body), GHOST_REACH_M);
    if (!near) return;
    const corner = this.origin.clone().add(near.corner);
    overlay.label(corner, `only drawn: ${near.shape.part}`, 'ghost', -34);
  }

  draw() {
    const { state } = this;
    const { cursor, track, peer, side, session } = state;
    const [own, path] = [track[shownSide(state)], shownPath(state)];
    const overlay = new OrbitOverlay((point) => this.project(point));
    this.renderer.setPixelRatio(devicePixelRatio);
    this.renderer.setSize(overlay.surface.width, overlay.surface.height, false);
    if (path.length === 0) return this.renderer.clear();
    this.buildWorld();

    const predicted = predictedAt(own, cursor);
    const tint = peer || path === track.client.position ? 'client' : 'server';
    const name = peer ? ' AB'[session] : 'reported';
    const bodies = [{ place: reportedAt(path, own.jump, cursor), tint, name }];
    const theirs = peer && peer[shownSide({ track: peer, side })];
    if (theirs && theirs.position.length > 0) {
      const place = reportedAt(theirs.position, theirs.jump, cursor);
      bodies.push({ place, tint: 'server', name: ' BA'[session] });
    } else if (predicted) {
      bodies.push({ place: predicted.place, tint: 'predicted', name: 'predicted' });
    }
    const height = this.placeBodies(bodies);
    this.aim(bodies.map(({ place }) => place));
    this.renderer.render(this.scene, this.camera);

    const spans = [
      path.stretchAt(cursor),
      { from: cursor - PATH_REACH_S, to: cursor + PATH_REACH_S },
    ];
    const jumps = [(theirs || track.server).jump, (peer ? own : track.client).jump];
    overlay.predictedPath(own, spans);
    reportedPaths(state).forEach((each, index) =>
      overlay.reportedPath(each.path, jumps[index], spans, each.tint),
    );
    for (const { place, ...body } of bodies) {
      overlay.label({ ...place, z: place.z + height }, body.name, body.tint);
    }
    showContacts(overlay, predicted);
    this.nameGhost(overlay, bodies[0].place);
  }

  /** @param {(orbit: Orbit) => Partial<Orbit>} change */
  turn(change) {
    const orbit = this.state.orbit || this.usual;
    if (orbit) this.store.set({ orbit: { ...orbit, ...change(orbit) } });
  }

  /** @type {Camera['drag']} */
  drag(right, down) {
    this.turn(({ bearing, pitch }) => ({
      bearing: (bearing + right * ORBIT_DEGREES_PER_PX) % 360,
      pitch: clamp(pitch + down * ORBIT_DEGREES_PER_PX, -30, 89),
    }));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.turn(({ distance }) => ({ distance: clamp(distance / factor, 1.5, 400) }));
  }

  /**
   * Names and highlights the shape under a pixel, or none.
   * @param {number} x
   * @param {number} y
   */
  click(x, y) {
    const { clientWidth: width, clientHeight: height } = byId('orbit');
    const ray = new THREE.Raycaster();
    ray.setFromCamera({ x: (2 * x) / width - 1, y: 1 - (2 * y) / height }, this.camera);
    const meshes = this.world.children.flatMap((/** @type {any} */ group) => group.children);
    const [hit] = Number.isNaN(x) ? [] : ray.intersectObjects(meshes);
    const shape = hit && pickedShape(hit);
    this.empty(this.picked);
    byId('orbit-shape').textContent = shape ? shape.name : '';
    if (shape) this.picked.add(shape.highlight);
    this.renderer.render(this.scene, this.camera);
  }
}

/**
 * three.js is loaded when the view is first shown.
 * @param {Store} store
 * @param {Source} source
 */
export function startOrbit(store, source) {
  /** @type {OrbitView | null} */
  let view = null;
  const open = store.oneAtATime(async () => {
    if (view) return;
    const script = element('script', '');
    script.textContent = await source.three();
    document.head.append(script);
    if (!document.createElement('canvas').getContext('webgl')) {
      store.set({ scene: 'map' });
      throw new Error('The 3D view needs WebGL, which this browser has switched off.');
    }
    bindViewGestures(byId('orbit'), (view = new OrbitView(store)));
    store.touch('scene');
  });
  store.subscribe(['scene', 'findingRow', 'findings', 'trackId'], (state) => {
    const finding = chosenFinding(state);
    setText(byId('orbit-caption'), finding ? `${finding.kind}: ${finding.summary}` : '');
  });
  store.subscribe(['scene', 'findingRow', 'trackId'], () => view && (view.usual = null));
  store.subscribe(
    [
      'scene',
      'orbit',
      'cursor',
      'track',
      'peer',
      'side',
      'landblocks',
      'findingRow',
      'theme',
      'layout',
    ],
    () => byId('orbit').hidden || (view ? view.draw() : open()),
  );
}
