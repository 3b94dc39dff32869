import { effect, type Signal, signal } from "@preact/signals-core";

/** A setting that holds a name from a list, and resets to the first if its name leaves the list. */
export function nameChoice(namesOf: () => string[]): Signal<string> {
  const chosen = signal("");
  effect(() => {
    const names = namesOf();
    if (names.length > 0 && !names.includes(chosen.peek())) {
      chosen.value = names[0];
    }
  });
  return chosen;
}
