// Runs one capture through web.wasm, off the page's thread.
/* eslint-env worker */
import { Machine } from '../bindings/javascript/src/machine.js';
import { WASM_BASE64 } from '../bindings/javascript/src/wasm.js';

const SLICE_BYTES = 256 * 1024;

/** @param {News} news */
const tell = (news) => postMessage(news);

/**
 * The file as stdin, a slice at a time.
 * @param {File} file
 */
function readerOf(file) {
  let slice = new Uint8Array(0);
  let read = 0;
  return (/** @type {Uint8Array} */ into) => {
    if (!slice.length) {
      tell({ read });
      const next = file.slice(read, read + SLICE_BYTES);
      slice = new Uint8Array(new FileReaderSync().readAsArrayBuffer(next));
      read += slice.length;
    }
    const part = slice.subarray(0, into.length);
    into.set(part);
    slice = slice.subarray(part.length);
    return part.length;
  };
}

/** @param {File} file */
async function inspect(file) {
  /** @type {Uint8Array[]} */
  const pieces = [];
  let written = 0;
  /** @param {Uint8Array} bytes */
  function write(bytes) {
    pieces.push(bytes.slice());
    tell({ written: written += bytes.length });
  }
  const machine = await Machine.start(WASM_BASE64, { read: readerOf(file), write });
  const outcome = JSON.parse(machine.string(machine.exports.web_inspect(machine.put(file.name))));
  tell({ ...outcome, report: new Blob(pieces, { type: 'text/html;charset=utf-8' }) });
}

onmessage = ({ data: file }) =>
  inspect(file).catch(({ message }) => tell({ error: `${file.name}: ${message}` }));
