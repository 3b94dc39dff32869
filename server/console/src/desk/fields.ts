// The fields of the dialogs that ban and protect.
import { api } from "../link/api";
import { coalesced } from "../timing";
import { element } from "../ui/dom";
import { nameOf } from "./row_parts";

/** At most this many of the names in a field are looked up. */
const mostCheckedNames = 8;

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return element("label", "field", element("span", "quiet", label), control);
}

export function textField(value: string): HTMLInputElement {
  const settings = { value, required: true, autocomplete: "off", spellcheck: false };
  return Object.assign(element("input", ""), settings);
}

/** A line that points out a name that nobody has used, since a mistyped one would be accepted. */
export function nameCheck(field: HTMLElement, namesOf: () => string[]): HTMLElement {
  const line = element("p", "broken");
  const check = coalesced(async () => {
    const notes: (Node | string)[] = [];
    for (const name of namesOf().filter(Boolean).slice(-mostCheckedNames)) {
      const found = await api.moderation.findAuthors({ name }).catch(() => undefined);
      const nearest = found?.authors.at(0);
      if (found && nearest !== name) {
        notes.push("Nobody named ", nameOf(name), " has edited this world. ");
        notes.push(...(nearest ? ["The nearest name is ", nameOf(nearest), ". "] : []));
      }
    }
    line.replaceChildren(...notes);
  }, 500);
  field.addEventListener("input", check);
  return line;
}
