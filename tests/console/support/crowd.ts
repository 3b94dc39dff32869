// Other players, whose edits keep arriving while a test works.
import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "./server";

export const markup = `<img src=x onerror="alert(1)">`;

/** As long as the ids that games use. */
export function accountId(number: number): string {
  return `7c9e6679-7425-40de-944b-e07fc1f9${String(number).padStart(4, "0")}`;
}

export function dig(author: string, a: number[], radius = 3): object {
  return { author, brushes: [{ shape: "sphere", operation: "carve", a, radius }] };
}

/** Digs far from the camera, by three authors in turn, until it is stopped or for ten minutes. */
export function startCrowd(server: Server): () => Promise<void> {
  let end = Date.now() + 600_000;
  const running = (async () => {
    for (let count = 0; Date.now() < end; count++) {
      const line = dig(accountId(100 + (count % 3)), [2000 + 8 * (count % 50), 900, -250]);
      await server.editSoon(line);
      await sleep(500);
    }
  })();
  return async () => {
    end = 0;
    await running;
  };
}
