import { explain, Failure } from "../link/failures";
import type { Outbox } from "../link/outbox";
import type { Session } from "../link/session";
import { bindShown, bindText, find, onClick, part } from "../ui/dom";
import { showFailure, showNotice } from "../ui/notices";

export interface Question {
  title: string;
  /** Text and fields. The form is not sent while a field is invalid. */
  body: HTMLElement[];
  /** The button's label. */
  verb: string;
  asksReason?: boolean;
  /** Performs the action and gives its success message. If absent, there is no confirm button. */
  act?: (reason: string) => Promise<string>;
  onClose?: () => void;
}

/**
 * The dialog that confirms every act of moderation. It stays open, with what was typed, until the
 * act succeeds.
 */
export class Confirmation {
  private readonly dialog = find("confirmation", HTMLDialogElement);
  private readonly fields = find("confirmation-fields", HTMLFieldSetElement);
  private readonly reason = find("reason", HTMLInputElement);
  private readonly confirm = find("confirm", HTMLButtonElement);
  private question?: Question;
  /** After a failure or an interruption, the next question starts with the reason that was typed. */
  private keepsReason = false;

  constructor(session: Session, outbox: Outbox) {
    onClick("cancel", () => {
      this.close();
    });
    this.dialog.addEventListener("close", () => {
      // The event is queued, so another question may have come since.
      if (!this.dialog.open) {
        this.close();
      }
    });
    // The second half of a double click was aimed at whatever opened the dialog.
    this.confirm.addEventListener("click", (event) => {
      if (event.detail > 1) {
        event.preventDefault();
      }
    });
    this.dialog.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.act();
    });
    // Close when the log or the token changes: the same sequences mean other edits in another log,
    // and another token may not be allowed to see them.
    session.viewer.subscribe(() => {
      this.keepsReason ||= this.dialog.open;
      this.close();
    });
    bindText("confirmation-delay", () => outbox.delay.value);
    bindShown("confirmation-delay", () => outbox.delay.value !== "");
  }

  get isOpen(): boolean {
    return this.dialog.open;
  }

  ask(question: Question): void {
    this.close();
    this.question = question;
    part("confirmation-title").textContent = question.title;
    part("confirmation-body").replaceChildren(...question.body);
    part("confirmation-problem").textContent = "";
    this.reason.hidden = !question.asksReason || !question.act;
    this.reason.value = this.keepsReason ? this.reason.value : "";
    this.confirm.textContent = question.verb;
    this.confirm.hidden = !question.act;
    this.setBusy(false);
    this.dialog.showModal();
  }

  close(): void {
    this.dialog.close();
    this.question?.onClose?.();
    this.question = undefined;
    part("confirmation-body").replaceChildren();
  }

  private setBusy(isBusy: boolean): void {
    this.fields.disabled = isBusy;
    this.confirm.disabled = isBusy;
    part("cancel").textContent = isBusy ? "Close" : "Cancel";
  }

  /** The user may close the dialog meanwhile, and then hears of the outcome in a notice. */
  private async act(): Promise<void> {
    const { question } = this;
    if (!question?.act) {
      return;
    }
    part("confirmation-problem").textContent = "";
    this.setBusy(true);
    try {
      showNotice(await question.act(this.reason.value));
      this.keepsReason = false;
      if (this.question === question) {
        this.close();
      }
    } catch (error) {
      // The outbox says what became of an edit. Anything else failed before one was sent.
      const text =
        error instanceof Failure ? error.message : `Nothing was changed. ${explain(error)}`;
      this.keepsReason = true;
      if (this.question === question) {
        part("confirmation-problem").textContent = text;
        this.setBusy(false);
      } else {
        showFailure(text);
      }
    }
  }
}
