// How far the reader has got in the list. It is kept for each set of filters, until they sign out.

/**
 * @typedef {object} Place
 * @property {string} filters
 * @property {number} pageCount
 * @property {number} scrollTop
 * @property {{id: string, offset: number}} [row] The first in view. New sessions push it down, and the place with it.
 */

const STORAGE_KEY = 'tabyard-list-places';
const MAX_PLACES = 20;

/** @returns {Place[]} */
const storedPlaces = () => JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]');

export class ListPlace {
  #scroller;
  /** @type {Place} */
  #place;
  /** Where it was last scrolled to from here. Until then, the rows on screen are not this place's. */
  #restoredTop = NaN;

  /**
   * @param {HTMLElement} scroller
   * @param {string} filters
   */
  constructor(scroller, filters) {
    this.#scroller = scroller;
    this.#place = storedPlaces().find(it => it.filters === filters) ?? { filters, pageCount: 1, scrollTop: 0 };
  }

  get filters() {
    return this.#place.filters;
  }

  get pageCount() {
    return this.#place.pageCount;
  }

  addPage() {
    this.#store({ pageCount: this.pageCount + 1 });
  }

  /** Takes up any scrolling that the reader has done. */
  note() {
    const { scrollTop } = this.#scroller;
    const isMoved = Math.abs(scrollTop - this.#restoredTop) >= 1;
    if (!isMoved || !this.#scroller.checkVisibility()) return;
    this.#restoredTop = scrollTop;
    const first = scrollTop > 0 ? this.#rows().find(row => this.#offsetOf(row) >= 0) : undefined;
    this.#store({
      scrollTop,
      row: first && { id: first.getAttribute('data-key') ?? '', offset: this.#offsetOf(first) },
    });
  }

  /** Call it when the rows have been drawn, or the list may have come back on screen. */
  restore() {
    const [scroller, { row, scrollTop }] = [this.#scroller, this.#place];
    const found = row && this.#rows().find(it => it.getAttribute('data-key') === row.id);
    const wanted = found ? scroller.scrollTop + this.#offsetOf(found) - row.offset : scrollTop;
    // Setting it, even to the same, stops a finger's fling.
    if (Math.abs(wanted - scroller.scrollTop) >= 1) scroller.scrollTop = wanted;
    this.#restoredTop = scroller.scrollTop;
  }

  #rows() {
    return [...this.#scroller.querySelectorAll('.all a')];
  }

  /** @param {Element} row */
  #offsetOf(row) {
    return row.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
  }

  /** @param {Partial<Place>} changes */
  #store(changes) {
    this.#place = { ...this.#place, ...changes };
    const others = storedPlaces().filter(it => it.filters !== this.filters);
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([this.#place, ...others].slice(0, MAX_PLACES)));
  }
}
