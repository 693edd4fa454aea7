// The gaps between the panels, which can be dragged.
import { byId, onDrag } from '../base/dom.js';
import { clamp } from '../base/numbers.js';

/** For each gap: the share of the page, in panels.css, that a pointer at (x, y) gives its panel. */
const SPLITS = {
  upper: (/** @type {{y: number}} */ { y }) => clamp(y, 0.2, 0.8),
  left: (/** @type {{x: number}} */ { x }) => clamp(x, 0.1, 0.35),
  right: (/** @type {{x: number}} */ { x }) => clamp(1 - x, 0.15, 0.5),
};

export function startSplitters() {
  const frame = byId('panels');
  for (const [name, shareAt] of Object.entries(SPLITS)) {
    onDrag(byId(`split-${name}`), ({ clientX, clientY }) => {
      const { left, top, width, height } = frame.getBoundingClientRect();
      const share = shareAt({ x: (clientX - left) / width, y: (clientY - top) / height });
      frame.style.setProperty(`--${name}`, `${100 * share}%`);
    });
  }
}
