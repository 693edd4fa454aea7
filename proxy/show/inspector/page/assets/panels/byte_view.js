// A message's bytes, with those of one field highlighted.
import { byId, element } from '../base/dom.js';
import { formatCount, formatHex } from '../base/numbers.js';

/** A message can run to megabytes; this many bytes around the chosen field are laid out. */
const MOST_SHOWN_BYTES = 4096;

/**
 * @param {string} hex
 * @param {[number, number]} span The chosen field's offset and size.
 */
export function drawBytes(hex, [start, size]) {
  const roomFor = (/** @type {number} */ bytes) => byId('detail').clientWidth > 60 + bytes * 27.5;
  const perLine = [16, 12].find(roomFor) || 8;
  const first = Math.max(0, Math.floor((start - MOST_SHOWN_BYTES / 2) / perLine)) * perLine;
  const end = Math.min(hex.length / 2, first + MOST_SHOWN_BYTES);
  const lines = [];
  for (let offset = first; offset < end; offset += perLine) {
    const pairs = hex.slice(2 * offset, 2 * Math.min(offset + perLine, end)).match(/../g) || [];
    const cells = pairs.map((pair, column) => {
      const cell = element(
        'span',
        offset + column >= start && offset + column < start + size ? 'chosen' : '',
        pair,
      );
      cell.dataset.offset = String(offset + column);
      return cell;
    });
    const letters = pairs
      .map((pair) => String.fromCharCode(parseInt(pair, 16)))
      .join('')
      .replace(/[^ -~]/g, '·');
    lines.push(
      element(
        'div',
        '',
        element('span', 'offset', formatHex(offset, 4)),
        ...cells,
        '   '.repeat(perLine - pairs.length),
        element('span', 'letters', letters),
      ),
    );
  }
  if (end < hex.length / 2) {
    lines.push(element('div', 'offset', `${formatCount(hex.length / 2 - end)} more bytes`));
  }
  byId('bytes').replaceChildren(...lines);
}
