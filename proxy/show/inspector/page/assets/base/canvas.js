// What the drawn views share.

/**
 * A colour or font from theme.css.
 * @param {string} name
 */
export function themed(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Clears a canvas, or the one inside `holder`, for drawing in CSS pixels at the screen's own
 * resolution.
 * @param {HTMLElement} holder
 * @returns {Surface}
 */
export function clearedSurface(holder) {
  const canvas = /** @type {HTMLCanvasElement} */ (holder.querySelector('canvas') || holder);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [
    Math.round(width * devicePixelRatio),
    Math.round(height * devicePixelRatio),
  ];
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `10px ${themed('mono')}`;
  pen.lineJoin = 'round';
  pen.textAlign = 'left';
  return { pen, width, height };
}

/**
 * Writes why there is nothing to draw.
 * @param {Surface} surface
 * @param {string} text
 */
export function drawEmpty({ pen, width, height }, text) {
  pen.font = `12px ${themed('sans')}`;
  pen.fillStyle = themed('muted');
  pen.textAlign = 'center';
  pen.fillText(text, width / 2, height / 2 + 4);
}

/**
 * Where `t` falls on an axis `width` pixels long.
 * @param {number} t
 * @param {Span} view
 * @param {number} width
 */
export function timeToX(t, view, width) {
  return ((t - view.from) / (view.to - view.from)) * width;
}
