// Steps your engine beside acscope's, and fails at the first tick at which they part.
//
//     npm install path/to/acscope/build/javascript && node --test
//
// It fails as it stands: MyEngine forgets gravity's share of each step's travel.
import assert from 'node:assert';
import test from 'node:test';
import { Body, Command, Hold, init, jumpSpeed, runRate } from 'acscope';

const TICK = 1 / 30;
const TOLERANCE = 0.01; // metres
const START = { cell: 0xA9B40019, x: 84, y: 7.1, z: 94.005 };
const RUN = { holdKey: Hold.Run, forward: { command: Command.WalkForward } };

// Put your own engine here. This one can only stand and jump.
class MyEngine {
  constructor(start) {
    this.pose = { ...start };
    this.floor = start.z;
    this.rise = 0;
  }

  setKeys() {}

  jump(upwardSpeed) {
    this.rise = upwardSpeed;
  }

  step(seconds) {
    this.pose.z = Math.max(this.floor, this.pose.z + this.rise * seconds);
    this.rise = this.pose.z > this.floor ? this.rise - 9.8 * seconds : 0;
    return this.pose;
  }
}

// What is done to both engines, and before which tick.
const INPUTS = new Map([
  [10, (engine) => engine.jump(jumpSpeed(100, 0, 1))],
  [60, (engine) => engine.setKeys(RUN)],
  [120, (engine) => engine.setKeys({})],
]);

// Metres from the world's south-west corner, so that a change of landblock does not matter.
const inWorld = ({ cell, x, y, z }) => [(cell >>> 24) * 192 + x, (cell >>> 16 & 255) * 192 + y, z];

test('my engine moves as acscope does', async () => {
  await init();
  // For real terrain, add: new World(readFileSync(portalDat), readFileSync(cellDat))
  const engines = [new MyEngine(START), new Body(START, runRate(200))];
  for (let tick = 0; tick < 150; tick++) {
    if (INPUTS.has(tick)) engines.forEach(INPUTS.get(tick));
    const [mine, theirs] = engines.map((engine) => inWorld(engine.step(TICK)));
    const apart = theirs.map((value, axis) => mine[axis] - value);
    assert(Math.hypot(...apart) <= TOLERANCE,
      `they part at tick ${tick}: mine is off by (${apart.map((m) => m.toFixed(3)).join(', ')}) m`);
  }
});
