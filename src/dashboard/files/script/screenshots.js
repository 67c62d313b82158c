import { isOutage, messageOf } from './api.js';
import { element, find, setText } from './dom.js';

/** @import { Api } from './api.js' */

const RETRY_MS = 3000;

/** Stored screenshots need the token, which an `img` cannot send, so each is fetched once it scrolls into view. */
export class Screenshots {
  #lightbox;
  #api;
  /** @type {string[]} */
  #blobUrls = [];
  #observer = new IntersectionObserver(entries => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) this.#load(target);
  });

  /**
   * @param {HTMLDialogElement} lightbox
   * @param {Api} api
   * @param {AbortSignal} signal
   */
  constructor(lightbox, api, signal) {
    this.#lightbox = lightbox;
    this.#api = api;
    signal.addEventListener('abort', () => {
      this.#observer.disconnect();
      for (const url of this.#blobUrls) URL.revokeObjectURL(url);
    });
  }

  /**
   * @param {string} path
   * @param {string} name
   */
  thumbnail(path, name) {
    const button = element('button', { class: 'thumbnail', 'aria-label': name, 'data-path': path });
    button.addEventListener('click', () => {
      const image = button.querySelector('img');
      if (!image) return;
      setText(find(this.#lightbox, 'h2'), name);
      find(this.#lightbox, 'img', HTMLImageElement).src = image.src;
      this.#lightbox.showModal();
    });
    this.#observer.observe(button);
    return button;
  }

  /** @param {Element} button */
  async #load(button) {
    this.#observer.unobserve(button);
    try {
      const src = URL.createObjectURL(await this.#api.blob(button.getAttribute('data-path') ?? ''));
      this.#blobUrls.push(src);
      button.append(element('img', { src, alt: '' }));
    } catch (error) {
      if (isOutage(error)) return void setTimeout(() => this.#observer.observe(button), RETRY_MS);
      button.replaceWith(element('span', { class: 'hint', title: messageOf(error) }, 'Unavailable'));
    }
  }
}
