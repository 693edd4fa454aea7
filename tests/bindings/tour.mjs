// Prints what tour.c prints.
import { readFileSync } from 'node:fs';
import {
  Body, Capture, Command, Hold, World, decode, encode, init, jumpSpeed, runRate, version,
} from 'acscope';

const [town, capture] = process.argv.slice(2);
const SHAPES = ['none', 'terrain', 'cell', 'building', 'bsp', 'cylinder', 'sphere', 'ledge'];

const bits = (...floats) => [...new Uint32Array(new Float32Array(floats).buffer)];
const vector = ({ x, y, z }) => bits(x, y, z);
const pose = (at) => [at.cell, ...vector(at), ...bits(at.heading), Number(at.onGround)];
const touch = ({ shape, cell, model, part, origin, normal }) =>
  [SHAPES.indexOf(shape), cell, model, part >>> 0, ...vector(origin), ...vector(normal)];
const print = (label, words) =>
  console.log([label, ...[...words].map((word) => word.toString(16).padStart(8, '0'))].join(' '));
const openTown = () => new World(
  readFileSync(`${town}/client_portal.dat`), readFileSync(`${town}/client_cell_1.dat`));

function printError(call) {
  try {
    call();
  } catch (error) {
    console.log(error.message);
  }
}

function printMessage(body, order) {
  const stamps = { order, instance: 1, serverControl: 2, teleport: 3, forcePosition: 4 };
  const bytes = body.message(stamps);
  if (bytes) {
    print('sent', new Uint32Array(bytes.buffer));
    console.log(JSON.stringify(decode(bytes, 'client')));
    print('encoded', new Uint32Array(encode(decode(bytes)).buffer));
  }
}

const RUN = { holdKey: Hold.Run, forward: { command: Command.WalkForward } };
const INPUTS = {
  0: (body) => body.setKeys(RUN),
  90: (body) => body.setKeys({
    ...RUN,
    style: 0x8000003C,
    sidestep: { command: Command.SideStepLeft, holdKey: Hold.None },
    turn: { command: Command.TurnRight, speed: 0.75 },
  }),
  120: (body) => body.chargeJump(),
  140: (body) => body.releaseJump(250, 1.25),
  200: (body) => body.jump(jumpSpeed(100, 0, 0.5)),
};

function walk(world) {
  const start = { cell: 0x50500013, x: 57, y: 49, z: 20.005, heading: 10 };
  let body = new Body(start, runRate(150, 0.5), world);
  if (world) world.free();
  for (let tick = 0; tick < 300; tick++) {
    if (INPUTS[tick]) {
      INPUTS[tick](body);
      printMessage(body, tick);
    }
    if (tick % 30 === 10) {
      const { end, obstacle, touched } = body.sweep({ x: 0.5, y: 4, z: 0 });
      print('end', pose(end));
      if (obstacle) print('obstacle', touch(obstacle));
      for (const each of touched) print('touched', touch(each));
      body = body.clone();
    }
    print('pose', pose(body.step(1 / 30)));
    print('velocity', [...vector(body.velocity.overall), ...vector(body.velocity.free)]);
    print('charge', bits(body.jumpCharge));
    printMessage(body, tick);
  }
  print('last', pose(body.pose));
  printError(() => body.step(3));
}

init().then(() => {
  console.log(version());
  walk();
  walk(openTown());
  printError(() => encode({ name: 'Jümp', fields: {} }));
  printError(() => new World(new Uint8Array(), new Uint8Array()));
  const options = { all: true, verdict: true, filter: 't > 1', world: openTown() };
  for (const line of new Capture(readFileSync(capture), options)) console.log(JSON.stringify(line));
});
