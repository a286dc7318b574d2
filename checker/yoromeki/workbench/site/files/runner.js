// One worker and its queue. Python cannot be interrupted there, so work is stopped by ending the worker.

/** @typedef {import("./shapes.js").Reply} Reply */
/** @typedef {{route: string, body: Record<string, unknown>, language: string, done: (reply: Reply) => void}} Task */

export class Runner {
  /** @type {Task[]} The first is under way once the worker is ready. */
  #tasks = [];
  /** @type {Worker | null} */
  #worker = null;
  #isReady = false;
  #ending = 0;
  /** Work that nobody wants any more gets as long to end by itself as a new start would take. */
  #grace = 0;
  #started = 0;
  #load;
  #onReady;

  /**
   * @param {() => Promise<{script: string, parts: Record<string, Blob>}>} load
   * @param {(fault?: string) => void} onReady
   */
  constructor(load, onReady) {
    this.#load = load;
    this.#onReady = onReady;
  }

  async start() {
    const { script, parts } = await this.#load();
    if (this.#worker) return;
    const worker = (this.#worker = new Worker(script, { type: "module" }));
    worker.onmessage = ({ data }) => (data.fault ? this.#fail(data.fault) : this.#hear(JSON.parse(data.reply)));
    worker.onerror = (event) => this.#fail(event.message ?? "worker");
    this.#started = performance.now();
    worker.postMessage({ parts });
  }

  /** @param {Omit<Task, "done">} task @returns {Promise<Reply>} */
  run(task) {
    return new Promise((done) => {
      if (this.#tasks.push({ ...task, done }) === 1) this.#next();
    });
  }

  /** @param {(task: Task) => boolean} isUnwanted @param {boolean} atOnce */
  cancel(isUnwanted, atOnce) {
    const running = this.#isReady ? this.#tasks[0] : undefined;
    const unwanted = this.#tasks.filter(isUnwanted);
    for (const task of unwanted) task.done({ cancelled: true });
    this.#tasks = this.#tasks.filter((task) => task === running || !unwanted.includes(task));
    if (running && unwanted.includes(running) && (atOnce || !this.#ending)) {
      clearTimeout(this.#ending);
      this.#ending = setTimeout(() => this.#restart(), atOnce ? 0 : this.#grace);
    }
  }

  #next() {
    const task = this.#tasks[0];
    if (task && this.#isReady) {
      this.#worker?.postMessage({ route: task.route, body: JSON.stringify(task.body), language: task.language });
    } else if (task) {
      this.start().catch((error) => this.#fail(String(error)));
    }
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if (this.#isReady) this.#finish(reply);
    else {
      this.#grace = performance.now() - this.#started;
      this.#onReady();
    }
    this.#isReady = true;
    this.#next();
  }

  /** @param {Reply} reply */
  #finish(reply) {
    clearTimeout(this.#ending);
    this.#ending = 0;
    this.#tasks.shift()?.done(reply);
  }

  #stop() {
    // A worker that is ended in mid-call may still report an error.
    if (this.#worker) Object.assign(this.#worker, { onmessage: null, onerror: () => false }).terminate();
    this.#worker = null;
    this.#isReady = false;
  }

  /** @param {Reply} reply */
  #restart(reply = { cancelled: true }) {
    this.#stop();
    this.#finish(reply);
    this.start();
  }

  /** @param {string} fault */
  #fail(fault) {
    console.warn(fault);
    if (this.#isReady) return this.#restart({ failed: "crashed" });
    this.#stop();
    for (const task of this.#tasks.splice(0)) task.done({ failed: "not_loaded" });
    this.#onReady(fault);
  }
}
