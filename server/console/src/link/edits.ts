import type { MessageInitShape } from "@bufbuild/protobuf";
import type { EditSchema } from "#v1/edits";
import { sleep } from "../timing";
import { api, isTransient } from "./api";
import type { Session } from "./session";

export type EditContent = MessageInitShape<typeof EditSchema>["content"];

const attemptCount = 3;

/** Submits an edit, resending it under the same id if an answer is lost. Throws if it fails. */
export async function submit(session: Session, content: EditContent): Promise<void> {
  const world = session.world.value;
  const requestId = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16)}`;
  const author = world?.author === "" ? "console" : world?.author;
  const request = { worldId: world?.id, edit: { requestId, author, content } };
  for (let attempt = 1; ; attempt++) {
    try {
      const { receipt } = await api.edits.submitEdit(request);
      session.witness(receipt);
      return;
    } catch (error) {
      if (attempt === attemptCount || !isTransient(error)) {
        throw error;
      }
    }
    await sleep(500 * attempt);
  }
}
