import { call, coalesced } from "./api.js";
import { withFiles } from "./files.js";

/** @import {Json} from "./api.js" */
/** @import {Files} from "./files.js" */
/** @typedef {{id: string, name: string, unattended: boolean}} Listed */
/** @typedef {{edit: Json, files: Files, key?: string}} Edit */

/** The session that the page shows. If that goes, it finds its successor and repeats the page's edits there. */
export class Link {
  /** @type {Listed[]} */
  sessions = [];
  /** @type {Listed | undefined} */
  session;
  /** @type {Json} */
  server = {};
  reachable = true;
  /** Whether the session exists, as far as is known. */
  live = false;
  /** @type {Edit[]} */
  #made = [];
  /** @type {Edit[]} */
  #waiting = [];
  /** @type {(() => Promise<string>) | undefined} Opens it again, if the page opened it. */
  #reopen;

  /**
   * @param {{id?: string | null, name?: string | null}} wanted
   * @param {{joined: (fresh: boolean) => Promise<void>, edited: () => void, listed: () => void, say: (what: unknown) => void}} listener
   */
  constructor(wanted, listener) {
    this.wanted = wanted;
    this.listener = listener;
    this.poll = coalesced(() => this.#poll().catch(listener.say), 300);
    this.flush = coalesced(() => this.#flush(), 0);
    setInterval(() => (!this.live || !document.hidden) && this.poll(), 1500);
    this.poll();
  }

  lost() {
    this.live = false;
    this.poll();
  }

  /** @param {string} id */
  async choose(id) {
    this.#made = [];
    this.#reopen = undefined;
    await this.#join(id, true);
  }

  /** @param {Json} source A SceneSource, less its files. @param {Files} files */
  async open(source, files) {
    const reopen = async () => {
      const opened = await withFiles(files, (offered) =>
        call("open", { scene: { ...source, files: offered }, unattended: true }),
      );
      if (opened.warnings) this.listener.say(opened.warnings.join(" "));
      await this.#list();
      return opened.session;
    };
    await this.choose(await reopen());
    this.#reopen = reopen;
  }

  /** Of edits in a row with one key, only the last counts. @param {Json} edit @param {string} [key] @param {Files} [files] */
  edit(edit, key, files = new Map()) {
    append(this.#waiting, { edit, key, files });
    return this.flush();
  }

  async #list() {
    ({ sessions: this.sessions, server: this.server } = await call("sessions"));
  }

  async #poll() {
    this.reachable = await this.#list().then(
      () => true,
      () => false,
    );
    this.listener.listed();
    if (this.live || !this.reachable) return;
    const { id, name } = this.session ?? this.wanted;
    const named = this.sessions.filter((each) => each.name === name);
    const next =
      this.sessions.find((each) => each.id === id)?.id ??
      (await this.#reopen?.()) ??
      (this.session ? named : [...named, ...this.sessions])[0]?.id;
    if (!next || this.live) return;
    const again = next === this.session?.id ? [] : this.#made.splice(0);
    await this.#join(next, !this.session);
    // A program's session is not changed unless the user asks again.
    if (this.session?.unattended) this.#waiting.unshift(...again);
    this.flush();
  }

  /** @param {string} id @param {boolean} fresh */
  async #join(id, fresh) {
    if (fresh) this.#waiting = [];
    this.session = this.sessions.find((each) => each.id === id);
    this.live = true;
    await this.listener.joined(fresh).catch(() => this.lost());
  }

  async #flush() {
    for (let next; this.live && (next = this.#waiting.shift());) {
      const { edit, files } = next;
      try {
        const updated = await withFiles(files, (offered) =>
          call("update", { session: this.session?.id, edit, files: offered }),
        );
        if (updated.warnings) this.listener.say(updated.warnings.join(" "));
        append(this.#made, next);
      } catch (error) {
        this.listener.say(error);
      }
      this.listener.edited();
    }
  }
}

/** @param {Edit[]} list @param {Edit} edit */
function append(list, edit) {
  if (edit.key && list.at(-1)?.key === edit.key) list.pop();
  list.push(edit);
}
