import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { computed, signal } from "@preact/signals-core";
import type { EditSchema, Receipt } from "#v1/edits";
import { sleep } from "../timing";
import { api } from "./api";
import { codeOf, explain, Failure, isTransient } from "./failures";
import type { Session } from "./session";

export type EditContent = NonNullable<MessageInitShape<typeof EditSchema>["content"]>;

const lateMilliseconds = 3000;
const attemptMilliseconds = 20_000;
const retryMilliseconds = 1000;

/** The server gives these codes only after it has found that the edit is not in its log. */
const verdicts = [
  Code.InvalidArgument,
  Code.Unimplemented,
  Code.NotFound,
  Code.AlreadyExists,
  Code.Aborted,
];
/**
 * The server may give these codes before it checks its log, so they do not show whether an earlier
 * attempt was applied.
 */
const refusals = [
  Code.Unauthenticated,
  Code.PermissionDenied,
  Code.ResourceExhausted,
  Code.FailedPrecondition,
];

export function authorOf(session: Session): string | undefined {
  const author = session.world.value?.author;
  return author === "" ? "console" : author;
}

/** Sends each edit until it is answered, under one id, so that it is applied at most once. */
export class Outbox {
  /** What to tell the user while an answer is late, and otherwise empty. */
  readonly delay = computed(() => this.late.value.at(0)?.text ?? "");

  private readonly late = signal<{ requestId: string; text: string }[]>([]);
  private stopper = new AbortController();

  constructor(
    private readonly session: Session,
    private readonly onLateReceipt: (text: string) => void,
  ) {}

  /** Aborted when the user gives up on the edits that are now waiting. */
  get stopped(): AbortSignal {
    return this.stopper.signal;
  }

  stop(): void {
    this.stopper.abort();
    this.stopper = new AbortController();
  }

  /** Throws a Failure that says whether the edit was applied. */
  async submit(content: EditContent): Promise<Receipt> {
    const noun = nounFor(content);
    const requestId = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16)}`;
    const text =
      `The ${noun} has no answer yet, so it may or may not have been applied. ` +
      "The console keeps sending it, and it is applied at most once.";
    const isOther = (each: { requestId: string }): boolean => each.requestId !== requestId;
    const timer = setTimeout(() => {
      this.late.value = [...this.late.value, { requestId, text }];
    }, lateMilliseconds);
    try {
      const receipt = await this.send(requestId, content);
      this.session.witness(receipt);
      if (!this.late.value.every(isOther)) {
        this.onLateReceipt(`The ${noun} was applied, as #${receipt.sequence}.`);
      }
      return receipt;
    } finally {
      clearTimeout(timer);
      this.late.value = this.late.value.filter(isOther);
    }
  }

  private async send(requestId: string, content: EditContent): Promise<Receipt> {
    const edit = { requestId, author: authorOf(this.session), content };
    const request = { worldId: this.session.world.value?.id, edit };
    const options = { signal: this.stopped, timeoutMs: attemptMilliseconds };
    for (let isFirst = true; ; isFirst = false) {
      try {
        const { receipt } = await api.edits.submitEdit(request, options);
        if (receipt) {
          return receipt;
        }
      } catch (error) {
        if (options.signal.aborted || !isTransient(error)) {
          throw failureOf(nounFor(content), error, isFirst);
        }
      }
      await sleep(retryMilliseconds);
    }
  }
}

function nounFor(content: EditContent): string {
  return content.case === "rollback" ? "rollback" : "edit";
}

function failureOf(noun: string, error: unknown, isFirstAttempt: boolean): Failure {
  const code = codeOf(error);
  if (verdicts.includes(code) || (isFirstAttempt && refusals.includes(code))) {
    return new Failure(`The ${noun} was not applied. ${explain(error)}`, code);
  }
  const cause = code === Code.Canceled ? "" : ` ${explain(error)}`;
  const text = `The ${noun} may or may not have been applied: look for it in the history.${cause}`;
  return new Failure(text, Code.Unknown);
}
