// A list of any length that keeps only its visible lines in the document.
import { element, wheelPixels } from './dom.js';
import { clamp } from './numbers.js';

/**
 * Browsers cap an element's height (Firefox at 17 million pixels); a longer list scrolls at a
 * smaller scale.
 */
const TALLEST_LIST_PX = 8e6;

export class VirtualList {
  /**
   * @param {HTMLElement} scroller
   * @param {number} lineHeight In pixels, as the style sheet has it.
   * @param {{fill: (line: HTMLElement, index: number) => void, onPick: (index: number) => void,
   *          onShown?: (first: number, end: number) => void, onScrolled?: () => void}} owner
   */
  constructor(scroller, lineHeight, owner) {
    this.scroller = scroller;
    this.lineHeight = lineHeight;
    this.owner = owner;
    this.length = 0;
    /** The index at the top edge, with a fraction, and the scroll offset that stands for it. */
    this.top = 0;
    this.offset = 0;
    this.lines = element('div', '');
    this.viewport = element('div', 'viewport', this.lines);
    this.extent = element('div', '', this.viewport);
    this.placeholder = element('p', 'empty');
    scroller.append(this.extent, this.placeholder);
    scroller.addEventListener('scroll', () => this.onScroll());
    scroller.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    this.lines.addEventListener('click', (event) => {
      const index = [...this.lines.children].findIndex((line) =>
        line.contains(/** @type {Node} */ (event.target)),
      );
      if (index >= 0) owner.onPick(Math.floor(this.top) + index);
    });
  }

  /** How many lines fit. */
  get page() {
    return this.scroller.clientHeight / this.lineHeight;
  }

  get lastTop() {
    return Math.max(0, this.length - this.page);
  }

  get travel() {
    return Math.max(
      1,
      Math.min(this.length * this.lineHeight, TALLEST_LIST_PX) - this.scroller.clientHeight,
    );
  }

  onScroll() {
    if (this.scroller.scrollTop === this.offset) return;
    // A list that is at its end is scrolled back by the browser when it gets more room.
    const isByBrowser = this.offset > this.travel && this.scroller.scrollTop >= this.travel - 1;
    this.offset = this.scroller.scrollTop;
    this.top = clamp(this.offset / this.travel, 0, 1) * this.lastTop;
    if (this.owner.onScrolled && !isByBrowser) this.owner.onScrolled();
    this.render();
  }

  /**
   * At a smaller scale the browser's own wheel step would skip lines.
   * @param {WheelEvent} event
   */
  onWheel(event) {
    if (this.length * this.lineHeight <= TALLEST_LIST_PX || event.ctrlKey) return;
    event.preventDefault();
    if (this.owner.onScrolled) this.owner.onScrolled();
    this.scrollTo(this.top + wheelPixels(event).y / this.lineHeight);
  }

  /**
   * @param {number} length
   * @param {string} whyEmpty
   */
  setLength(length, whyEmpty) {
    this.length = length;
    this.placeholder.textContent = whyEmpty;
    this.placeholder.hidden = length > 0;
    this.viewport.style.height = `${Math.min(this.page, length) * this.lineHeight}px`;
    this.extent.style.height = `${Math.min(length * this.lineHeight, TALLEST_LIST_PX)}px`;
    this.scrollTo(this.top);
  }

  /** @param {number} top */
  scrollTo(top) {
    this.top = clamp(top, 0, this.lastTop);
    const offset = this.lastTop > 0 ? (this.top / this.lastTop) * this.travel : 0;
    if (Math.abs(offset - this.offset) >= 1) {
      this.scroller.scrollTop = offset;
      this.offset = this.scroller.scrollTop;
    }
    this.render();
  }

  /**
   * Brings a line into view: by the least movement if it is close, and otherwise into the middle.
   * @param {number} index
   */
  reveal(index) {
    const near = clamp(this.top, index + 1 - this.page, index);
    this.scrollTo(Math.abs(near - this.top) < 2 ? near : index - Math.floor(this.page / 2));
  }

  render() {
    const first = Math.floor(this.top);
    const count = Math.min(Math.ceil(this.page) + 1, this.length - first);
    while (this.lines.children.length > count) this.lines.children[count].remove();
    for (let line = 0; line < count; line++) {
      const node = /** @type {HTMLElement} */ (
        this.lines.children[line] || this.lines.appendChild(element('div', ''))
      );
      node.setAttribute('role', 'option');
      this.owner.fill(node, first + line);
    }
    this.lines.style.marginTop = `${Math.round((first - this.top) * this.lineHeight)}px`;
    if (this.owner.onShown) this.owner.onShown(first, first + count);
  }
}
