import { getSettingsListTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Input, type SettingItem, SettingsList, Text } from "@earendil-works/pi-tui";
import { messageOf, oneLine } from "../host/text.ts";
import { type SettingField, type SettingsFile, showValue } from "../settings/file.ts";
import { choicesOf, expectedOf } from "../settings/schema.ts";

export interface Notice {
  text: string;
  colour: "success" | "warning" | "error";
}

interface ListView {
  rows: number;
  theme: Theme;
  notify(notice: Notice | undefined): void;
  close(): void;
}

/** A searchable list of one file's settings. Each change is saved at once. */
export class FieldList implements Component {
  /** Whether a value is being typed, which leaving the page would lose. */
  isPrompting = false;
  readonly #file: SettingsFile;
  readonly #view: ListView;
  readonly #list: SettingsList;

  constructor(file: SettingsFile, view: ListView) {
    this.#file = file;
    this.#view = view;
    // Pi's list aligns values only up to a width that our keys exceed.
    const width = Math.max(...file.fields.map(({ key }) => key.length));
    const items = file.fields.map((field) => this.#itemOf(field, width));
    const onChange = (key: string): void => this.#cycle(key);
    this.#list = new SettingsList(items, view.rows, getSettingsListTheme(), onChange, view.close, {
      enableSearch: true,
    });
    const [problem] = file.problems();
    view.notify(problem ? { text: problem, colour: "warning" } : undefined);
  }

  render(width: number): string[] {
    return [...this.#list.render(width)];
  }

  invalidate(): void {
    this.#list.invalidate();
  }

  /** The file is read at each key, and someone else may have damaged it. */
  handleInput(data: string): void {
    try {
      this.#list.handleInput(data);
    } catch (error) {
      this.#view.notify({ text: messageOf(error), colour: "error" });
    }
  }

  #itemOf(field: SettingField, width: number): SettingItem {
    const { key, setting } = field;
    const initial = showValue(setting.default).replace(/^(?:\[\])?$/, "none");
    const item = {
      id: key,
      label: key.padEnd(width),
      description: `${setting.description ?? ""} Default: ${initial}.`.trim(),
      currentValue: oneLine(this.#file.describe(field)),
    };
    // The list cannot cycle values that carry our star, so it only reports the key press.
    if (choicesOf(setting)) return { ...item, values: [""] };
    return { ...item, submenu: (_current, done) => this.#prompt(field, done) };
  }

  #cycle(key: string): void {
    const field = this.#file.fields.find((each) => each.key === key);
    const choices = field && choicesOf(field.setting);
    if (!field || !choices) return;
    const current = choices.indexOf(this.#file.value(field));
    this.#list.updateValue(key, oneLine(this.#file.describe(field)));
    this.#save(field, String(choices[(current + 1) % choices.length]));
  }

  #prompt(field: SettingField, done: () => void): Component {
    const input = new Input();
    const close = (): void => {
      this.isPrompting = false;
      done();
    };
    input.focused = true;
    input.setValue(oneLine(showValue(this.#file.ownValue(field))));
    input.onEscape = close;
    const initial = input.getValue();
    input.onSubmit = (typed) => {
      // One line cannot hold every value as it is, so one that was not touched is not saved.
      if (typed !== initial) this.#save(field, typed);
      close();
    };
    this.isPrompting = true;

    const form = field.setting.type === "array" ? ", with commas between or as JSON" : "";
    const hint = "Enter saves · an empty value inherits · Esc goes back";
    const view = new Container();
    view.addChild(new Text(`${field.key}: ${expectedOf(field.setting)}${form}`, 1, 0));
    view.addChild(input);
    view.addChild(new Text(this.#view.theme.fg("dim", hint), 1, 0));
    return Object.assign(view, { handleInput: (data: string) => input.handleInput(data) });
  }

  /** Throws if the value is refused, which leaves a prompt open with what was typed. */
  #save(field: SettingField, typed: string): void {
    this.#file.set(field, typed);
    this.#list.updateValue(field.key, oneLine(this.#file.describe(field)));
    const [problem] = this.#file.problems();
    const saved = `Saved ${field.key}.`;
    this.#view.notify(
      problem ? { text: `${saved} ${problem}`, colour: "warning" } : { text: saved, colour: "success" },
    );
  }
}
