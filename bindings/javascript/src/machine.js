// A running WebAssembly module, and the little of WASI that it needs. It has no files or network.

const WASI_BAD_DESCRIPTOR = 8;
const WASI_NOT_SUPPORTED = 52;
const STDOUT = 1;

/**
 * @typedef {object} Streams
 * @property {(into: Uint8Array) => number} [read] Fills from stdin, and returns the count.
 * @property {(bytes: Uint8Array) => void} [write] Takes stdout. The bytes are only lent.
 */

/** A failure that the library explained. */
export class AcscopeError extends Error {
  /** @param {string} message */
  constructor(message) {
    super(message);
    this.name = 'AcscopeError';
  }
}

export class Machine {
  /** @param {Streams} streams */
  constructor(streams) {
    this.streams = streams;
    this.stderr = '';
    /** @type {Record<string, (...numbers: number[]) => number>} */
    this.exports = {};
    this.memory = new WebAssembly.Memory({ initial: 0 });
  }

  /** @param {string} base64 @param {Streams} [streams] */
  static async start(base64, streams = {}) {
    const letters = atob(base64);
    const module = await WebAssembly.compile(
      new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index)));
    const machine = new Machine(streams);
    const calls = Object.fromEntries(
      WebAssembly.Module.imports(module).map(({ name }) => [name, () => WASI_NOT_SUPPORTED]));
    const { exports } = await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: { ...calls, ...machine.systemCalls() },
    });
    machine.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    machine.exports = /** @type {any} */ (exports);
    machine.exports._initialize();
    return machine;
  }

  /** @returns {Record<string, (...numbers: number[]) => number>} */
  systemCalls() {
    const { read = () => 0, write = () => {} } = this.streams;
    return {
      fd_prestat_get: () => WASI_BAD_DESCRIPTOR,
      environ_sizes_get: (count, size) => {
        for (const at of [count, size]) this.view(at, 4).setUint32(0, 0);
        return 0;
      },
      fd_read: (_, pieces, count, done) => this.transfer(pieces, count, done, read),
      fd_write: (file, pieces, count, done) => this.transfer(pieces, count, done, (bytes) => {
        if (file === STDOUT) write(bytes);
        else this.stderr = (this.stderr + new TextDecoder().decode(bytes)).slice(-1000);
        return bytes.length;
      }),
      proc_exit: () => {
        throw new AcscopeError(this.stderr.trim());
      },
    };
  }

  /**
   * Does a readv or a writev.
   * @param {number} pieces @param {number} count @param {number} done
   * @param {(bytes: Uint8Array) => number} move
   */
  transfer(pieces, count, done, move) {
    const list = this.view(pieces, count * 8);
    let total = 0;
    for (let at = 0; at < list.byteLength; at += 8) {
      total += move(this.bytes(list.getUint32(at, true), list.getUint32(at + 4, true)));
    }
    this.view(done, 4).setUint32(0, total, true);
    return 0;
  }

  /**
   * A window that lasts until the memory next grows. An address past 2 GiB arrives negative.
   * @param {number} address @param {number} [size]
   */
  bytes(address, size) {
    return new Uint8Array(this.memory.buffer, address >>> 0, size);
  }

  /** @param {number} address @param {number} size */
  view(address, size) {
    return new DataView(this.memory.buffer, address >>> 0, size);
  }

  /** @param {number} address */
  string(address) {
    const rest = this.bytes(address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /**
   * Copies into memory from malloc, with a NUL after.
   * @param {string | Uint8Array} content
   */
  put(content) {
    const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
    if (!ArrayBuffer.isView(bytes)) throw new TypeError('expected a Uint8Array');
    const address = this.exports.malloc(bytes.length + 1);
    if (!address) throw new AcscopeError('out of memory');
    this.bytes(address, bytes.length).set(bytes);
    this.bytes(address + bytes.length, 1)[0] = 0;
    return address;
  }
}
