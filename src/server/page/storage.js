// Versioned values in localStorage. What cannot be read is set aside, never overwritten.

const VERSION = 1;

/** @template T */
export class Slot {
  #name;
  #key;
  #accepts;
  #warn;
  /** @type {T | undefined} The value, while the browser refuses to store it. */
  #unsaved;
  /** @type {string | null} The stored text, as this window last read or wrote it. */
  #seen = null;

  /**
   * @param {string} name
   * @param {(data: unknown) => data is T} accepts
   * @param {(warning: string) => void} warn
   */
  constructor(name, accepts, warn) {
    this.#name = name;
    this.#key = `ninefold.${name}`;
    this.#accepts = accepts;
    this.#warn = warn;
  }

  /** @returns {T | undefined} */
  load() {
    try {
      return this.#unsaved ?? this.#read();
    } catch {
      this.#refused();
      return undefined;
    }
  }

  /** @param {T} data */
  save(data) {
    try {
      // Another tab, perhaps of a newer version, may have written since the last read.
      this.#read();
      const text = JSON.stringify({ version: VERSION, data });
      localStorage.setItem(this.#key, text);
      this.#seen = text;
      this.#unsaved = undefined;
    } catch {
      this.#unsaved = data;
      this.#refused();
    }
  }

  /** Whether another window has written since this one last looked. */
  hasChanged() {
    try {
      return this.#unsaved === undefined && localStorage.getItem(this.#key) !== this.#seen;
    } catch {
      return false;
    }
  }

  /** Throws, leaving the stored text in place, if it should be set aside and cannot be. */
  #read() {
    const text = localStorage.getItem(this.#key);
    this.#seen = text;
    if (text === null) return undefined;
    const { version, data } = parse(text);
    if (version === VERSION && this.#accepts(data)) return data;

    let number = 1;
    while (localStorage.getItem(`${this.#key}.aside.${number}`) !== null) number++;
    const aside = `${this.#key}.aside.${number}`;
    localStorage.setItem(aside, text);
    localStorage.removeItem(this.#key);
    const newer = typeof version === "number" && version > VERSION;
    const fault = newer ? "written by a newer ninefold" : "damaged";
    this.#warn(`The stored ${this.#name} data was ${fault}, and is set aside as “${aside}”.`);
    return undefined;
  }

  #refused() {
    this.#warn(
      "This browser’s storage is full or turned off, so a reload will lose your progress.",
    );
  }
}

/**
 * @param {string} text
 * @returns {{version?: unknown, data?: unknown}}
 */
function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
