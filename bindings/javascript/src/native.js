// Calls into the library: its handles, its errors, and room for the structs that go to and fro.
import { AcscopeError, Machine } from './machine.js';
import { WASM_BASE64 } from './wasm.js';

const SCRATCH_BYTES = 256;

/** @type {Promise<void> | undefined} */
let starting;
/** @type {Machine | undefined} */
let running;
let scratchAt = 0;

/**
 * Compiles the WebAssembly. Await it before anything else; doing so again costs nothing.
 * @returns {Promise<void>}
 */
export function init() {
  starting = starting || Machine.start(WASM_BASE64).then((started) => {
    scratchAt = started.put(new Uint8Array(SCRATCH_BYTES));
    running = started;
  });
  return starting;
}

export function machine() {
  if (!running) throw new AcscopeError('await init() first');
  return running;
}

/** The functions of acscope.h. */
export const library = () => machine().exports;

/** The address of room that lasts for one call. */
export const scratch = () => machine() && scratchAt;

export const lastError = () => machine().string(library().acscope_error());

/** @param {number} status */
export function check(status) {
  if (status < 0) throw new AcscopeError(lastError());
  return status;
}

/**
 * The address that the library has left at `at`.
 * @param {number} at
 */
export const pointerAt = (at) => machine().view(at, 4).getUint32(0, true);

/**
 * Lends copies of strings and bytes for one call. What is undefined becomes NULL.
 * @template T
 * @param {(string | Uint8Array | undefined)[]} contents
 * @param {(...addresses: number[]) => T} use
 */
export function lend(contents, use) {
  const addresses = [];
  try {
    for (const each of contents) addresses.push(each === undefined ? 0 : machine().put(each));
    return use(...addresses);
  } finally {
    for (const address of addresses) library().free(address);
  }
}

/** @type {WeakMap<Handle, {address: number, release: (address: number) => void}>} */
const owned = new WeakMap();
const forgotten = new FinalizationRegistry(({ address, release }) => release(address));

/** Owns something in the library's memory. */
export class Handle {
  /** @param {number} address @param {(address: number) => void} release */
  constructor(address, release) {
    if (!address) throw new AcscopeError(lastError());
    owned.set(this, { address, release });
    forgotten.register(this, { address, release }, this);
  }

  /** Frees it now, and not when the garbage collector comes to it. */
  free() {
    const held = owned.get(this);
    owned.delete(this);
    forgotten.unregister(this);
    if (held) held.release(held.address);
  }
}

/** @param {Handle} handle */
export function addressOf(handle) {
  const held = owned.get(handle);
  if (!held) throw new AcscopeError('the object has been freed, or is not one of acscope\'s');
  return held.address;
}
