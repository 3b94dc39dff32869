import { batch, computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { coalesced, isPageVisible } from "../timing";
import { explain, isTransient } from "./failures";
import type { Scope, Session } from "./session";

interface FeedOptions<T> {
  /** Such as `The list of edits`. */
  subject: string;
  scope: Scope;
  read: () => Promise<T>;
  /** Nothing is read while this is false. */
  isWanted?: () => boolean;
  /** The answer is read again when any of these changes, at most once per `pauseMilliseconds`. */
  follows: ReadonlySignal<unknown>[];
  pauseMilliseconds: number;
  /**
   * Whether the answer can change with no new log entry, and so must be polled: a time period moves
   * on, a ban ends or a name is erased.
   */
  ages?: boolean;
}

const agingMilliseconds = 3000;

/** Keeps the answer to a server query up to date, and drops it when `session.viewer` changes. */
export class Feed<T> {
  /** `question` rises with each `restart`. */
  readonly answer = signal<{ value: T; question: number } | undefined>();
  /** Why there is no answer. */
  readonly problem = signal("");

  private readonly question = signal(0);
  private readonly ask = coalesced(() => this.read());

  constructor(
    private readonly session: Session,
    private readonly options: FeedOptions<T>,
  ) {
    const { follows, pauseMilliseconds, isWanted = () => true, ages } = options;
    const askSoon = coalesced(this.ask, pauseMilliseconds);
    for (const input of follows) {
      input.subscribe(askSoon);
    }
    setInterval(() => {
      if (ages === true || this.problem.value !== "") {
        askSoon();
      }
    }, agingMilliseconds);
    for (const input of [session.isOnline, isPageVisible]) {
      input.subscribe(this.ask);
    }
    for (const input of [session.viewer, computed(isWanted)]) {
      input.subscribe(() => {
        this.answer.value = undefined;
        this.restart();
      });
    }
  }

  /** Whether the answer is still that from before a `restart`. */
  get isOutdated(): boolean {
    return this.answer.value !== undefined && this.answer.value.question !== this.question.value;
  }

  /** Call it when `read` would ask something else. An answer that is on its way is dropped. */
  restart(): void {
    this.question.value++;
    this.ask();
  }

  private async read(): Promise<void> {
    const { session } = this;
    const question = this.question.value;
    const { subject, scope, read, isWanted = () => true } = this.options;
    if (!session.allows(scope)) {
      this.problem.value = session.obstacleTo(subject, scope);
      return;
    }
    if (!isWanted() || !session.isOnline.value || !isPageVisible.value) {
      return;
    }
    try {
      const value = await read();
      if (question === this.question.value) {
        batch(() => {
          this.answer.value = { value, question };
          this.problem.value = "";
        });
      }
    } catch (error) {
      batch(() => {
        this.problem.value = explain(error);
        if (!isTransient(error) || this.isOutdated) {
          this.answer.value = undefined;
        }
      });
    }
  }
}
