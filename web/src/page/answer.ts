// The answer to the latest question, drawn again as its events arrive.

import { button, download, fill, h } from "../dom";
import type { Engine } from "../engine/engine";
import type { Progress } from "../engine/instance";
import { type Action, type Event, type Format, last, type Project, textOf } from "../engine/protocol";
import type { Job } from "../engine/worker";
import { noteWorking } from "../storage/crashes";
import { COMMANDS, type Inquiry } from "../storage/sheet";
import { PRESENTATIONS } from "../views";
import type { Context } from "../views/context";
import { remarks } from "../views/text";
import { inEachLanguage, words } from "../words";

/** The computer waits this long, so that a person sees their own move first. */
const REPLY_MILLISECONDS = 450;
const TICK_MILLISECONDS = 250;
/** An unfinished answer with more events is drawn again only when they have doubled. */
const FEW_EVENTS = 300;

export interface Owner extends Pick<Context, "ask" | "apply" | "select" | "copy"> {
  onWorking(isWorking: boolean): void;
}

interface Asked {
  project: Project;
  inquiry: Inquiry;
  events: Event[];
}

export class AnswerPane {
  readonly #body = h("div", { className: "answer-body", tabIndex: -1 });
  readonly #status = h("p", "status");
  readonly #outdated = h("div");
  /** Read out by a screen reader, for which the whole answer would be too much. */
  readonly #gist = h("p", { className: "unseen", ariaLive: "polite" });
  readonly element = h("div", { className: "answer", role: "tabpanel" }, this.#outdated, this.#body, this.#status);
  #asked: Asked | undefined;
  #isWorking = false;
  #isOutdated = false;
  #seconds: number | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly owner: Owner,
  ) {
    document.body.append(this.#gist);
    inEachLanguage(() => this.#draw());
  }

  async ask(project: Project, inquiry: Inquiry): Promise<void> {
    const asked: Asked = { project, inquiry, events: [] };
    this.#asked = asked;
    this.engine.stop();
    this.#isOutdated = false;
    if (lacksQuery(inquiry)) return this.#rest(undefined);
    await this.#work(asked, { request: { ask: [project, PRESENTATIONS[inquiry.command].question(inquiry)] } });
    const dot = last(asked.events, "graph")?.text;
    if (dot) await this.#work(asked, { dot });
    await this.#reply(asked);
  }

  /** In place of an answer, offers to ask a question that may have ended the page before. */
  hold(): void {
    const again = button("small", () => this.owner.ask({}), words.askAgain);
    fill(this.#body, h("p", "remark outdated", words.unfinished, again));
    this.#setWorking(false);
  }

  /** Says so if the answer is for another text than this. */
  compareWith({ text, input }: { text: string; input: string }): void {
    const project = this.#asked?.project;
    this.#isOutdated = project !== undefined && (project.text !== text || project.input !== input);
    this.#drawOutdated();
  }

  async #act(asked: Asked, action: Action): Promise<void> {
    if (asked !== this.#asked || this.#isWorking) return;
    asked.events = [last(asked.events, "turn") ?? []].flat();
    await this.#work(asked, { request: { act: action } });
    await this.#reply(asked);
  }

  async #reply(asked: Asked): Promise<void> {
    const turn = asked.events.at(-1);
    if (turn?.type !== "turn" || turn.toMove !== "computer" || turn.winner !== null) return;
    await new Promise((resume) => setTimeout(resume, REPLY_MILLISECONDS));
    if (asked.events.at(-1) === turn) await this.#act(asked, "reply");
  }

  async #downloadTable(asked: Asked, format: Format, name: string): Promise<void> {
    const { command, position, family, show, wrap, binary } = asked.inquiry;
    const sheet =
      command === "solve"
        ? { family: position, show: "values" as const, layout: { format, wrap: null, binary: false } }
        : { family, show, layout: { format, wrap: Number(wrap) || null, binary } };
    const events: Event[] = [];
    const isRemark = ({ type }: Event) => type !== "text" && type !== "footing";
    asked.events = asked.events.filter(({ type }) => ["columns", "row", "cut", "footing"].includes(type));
    await this.#work(asked, { request: { ask: [asked.project, { sheet }] } }, (batch) => {
      events.push(...batch);
      return batch.filter(isRemark);
    });
    if (events.every((event) => !isRemark(event) || event.type === "warning")) download(name, textOf(events));
  }

  /** `keep` picks the events that join the answer. */
  async #work(asked: Asked, job: Job, keep = (events: Event[]) => events): Promise<void> {
    if (asked !== this.#asked) return;
    const started = performance.now();
    const seconds = () => (performance.now() - started) / 1000;
    let progress: Progress = { steps: 0, bytes: 0 };
    let drawn = -1;
    this.#setWorking(true);
    // A quick answer replaces the old one without a blank between them.
    const ticker = setInterval(() => {
      if (asked !== this.#asked) return;
      noteWorking(true);
      const { length } = asked.events;
      if (length < FEW_EVENTS ? length !== drawn : length >= 2 * drawn) {
        this.#draw();
        drawn = length;
      }
      const steps = new Intl.NumberFormat(words.code, { notation: "compact" }).format(progress.steps);
      fill(this.#status, h("progress"), words.working(seconds().toFixed(0), steps, progress.bytes >>> 20));
    }, TICK_MILLISECONDS);
    await this.engine.run(job, (events, latest) => {
      asked.events = asked.events.concat(keep(events));
      progress = latest ?? progress;
    });
    clearInterval(ticker);
    if (asked === this.#asked) this.#rest(seconds());
  }

  #rest(seconds: number | undefined): void {
    this.#seconds = seconds;
    noteWorking(false);
    this.#setWorking(false);
    this.#draw();
    this.#gist.textContent = this.#body.querySelector<HTMLElement>(".verdict, .badge, .stopped")?.innerText ?? "";
  }

  #setWorking(isWorking: boolean): void {
    this.#isWorking = isWorking;
    this.element.ariaBusy = String(isWorking);
    this.owner.onWorking(isWorking);
  }

  #draw(): void {
    const asked = this.#asked;
    if (!asked) return;
    const { ask, apply, select, copy } = this.owner;
    const context: Context = {
      ask,
      apply,
      select,
      copy,
      file: asked.project.name,
      inquiry: asked.inquiry,
      events: asked.events,
      isWorking: this.#isWorking,
      act: (action) => void this.#act(asked, action),
      downloadTable: (format, name) => void this.#downloadTable(asked, format, name),
    };
    const hadFocus = this.#body.contains(document.activeElement);
    const views = PRESENTATIONS[asked.inquiry.command].views;
    if (lacksQuery(asked.inquiry)) fill(this.#body, h("p", "remark", words.needsQuery));
    else
      fill(
        this.#body,
        [remarks, ...views].map((view) => view(context)),
      );
    if (hadFocus) this.#body.focus({ preventScroll: true });
    if (!this.#isWorking) fill(this.#status, this.#seconds !== undefined && words.took(this.#seconds.toFixed(2)));
    this.#drawOutdated();
  }

  #drawOutdated(): void {
    const again = button("small", () => this.owner.ask({}), words.askAgain);
    fill(this.#outdated, this.#isOutdated && h("p", "remark outdated", words.outdated, again));
    this.#body.classList.toggle("faded", this.#isOutdated);
  }
}

function lacksQuery(inquiry: Inquiry): boolean {
  const kind = COMMANDS[inquiry.command];
  return kind !== null && kind !== "games" && inquiry[kind].trim() === "";
}
