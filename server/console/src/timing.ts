import { signal } from "@preact/signals-core";

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A hidden page asks nothing of the server, and gives back its connection. */
export const isPageVisible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => (isPageVisible.value = !document.hidden));

/**
 * Returns a function that asks for `task` to run. Runs never overlap and have a pause between them.
 * Any number of requests during a run cause just one more run. The task must not throw.
 */
export function coalesced(task: () => Promise<void> | void, pauseMilliseconds = 0): () => void {
  let isWanted = false;
  let isRunning = false;
  async function run(): Promise<void> {
    isRunning = true;
    // Yield first, so that a calling effect does not subscribe to the signals that the task reads.
    await Promise.resolve();
    while (isWanted) {
      isWanted = false;
      await task();
      await sleep(pauseMilliseconds);
    }
    isRunning = false;
  }
  return () => {
    isWanted = true;
    if (!isRunning) {
      void run();
    }
  };
}

/** Runs the task now and at an interval, while the page is visible. Returns a way to run it early. */
export function poll(task: () => Promise<void>, intervalMilliseconds: number): () => void {
  const ask = coalesced(() => (isPageVisible.value ? task() : undefined));
  setInterval(ask, intervalMilliseconds);
  isPageVisible.subscribe(ask);
  return ask;
}
