import { DynamicBorder, getSettingsListTheme, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Container, Input, type SettingItem, SettingsList, Spacer, Text } from "@earendil-works/pi-tui";
import { messageOf, plainText } from "pi-workbench-core/host/text";
import { choicesOf, expectedOf } from "pi-workbench-core/settings";
import type { Scope } from "../files/locations.ts";
import { FIELDS, type Field, type OverridesFile } from "./settings-file.ts";

type Save = (field: Field, typed: string) => void;

const VISIBLE_ROWS = 12;

/** A searchable list of every setting. Each change is saved at once. */
export function settingsScreen(
  scope: Scope,
  file: OverridesFile,
  save: Save,
  theme: Theme,
  close: () => void,
): Component {
  const status = new Text("", 1, 0);
  const trySave = (field: Field, typed: string): boolean => {
    try {
      save(field, typed);
      status.setText(theme.fg("success", `Saved ${field.key}`));
      return true;
    } catch (error) {
      status.setText(theme.fg("error", plainText(messageOf(error))));
      return false;
    }
  };
  const width = Math.max(...FIELDS.map(({ key }) => key.length));
  const items = FIELDS.map((field): SettingItem => {
    const { setting } = field;
    const submenu: SettingItem["submenu"] = (_current, done) =>
      valuePrompt(`${field.key}: ${expectedOf(setting)}`, theme, (typed) => {
        if (typed === undefined || trySave(field, typed)) done(typed === undefined ? undefined : file.describe(field));
      });
    const item = {
      id: field.key,
      label: field.key.padEnd(width),
      description: `${setting.description} Default: ${setting.default === "" ? "none" : setting.default}.`,
      currentValue: plainText(file.describe(field)),
    };
    return choicesOf(setting) ? { ...item, values: [""] } : { ...item, submenu };
  });
  // The list cannot cycle values that carry our `*`, so it only reports the key press.
  const cycle = (key: string): void => {
    const field = FIELDS.find((candidate) => candidate.key === key);
    const choices = field && choicesOf(field.setting)?.map(String);
    if (!field || !choices) return;
    trySave(field, choices[(choices.indexOf(file.describe(field).replace(" *", "")) + 1) % choices.length] ?? "");
    list.updateValue(key, file.describe(field));
  };
  const list = new SettingsList(items, VISIBLE_ROWS, getSettingsListTheme(), cycle, close, { enableSearch: true });

  const border = (): Component => new DynamicBorder((text) => theme.fg("border", text));
  const title = `${theme.fg("accent", theme.bold(`pi-io-tools: ${scope} settings`))}\n${theme.fg("muted", `* set in ${plainText(file.path)}`)}`;
  return framed([border(), new Text(title, 1, 0), new Spacer(1), list, status, border()], list);
}

function valuePrompt(title: string, theme: Theme, answer: (typed: string | undefined) => void): Component {
  const input = new Input();
  input.focused = true;
  input.onSubmit = answer;
  input.onEscape = () => answer(undefined);
  const hint = new Text(theme.fg("dim", "Enter saves · an empty value inherits · Esc goes back"), 1, 0);
  return framed([new Text(title, 1, 0), input, hint], input);
}

function framed(children: Component[], focus: { handleInput(data: string): void }): Component {
  const container = new Container();
  for (const child of children) container.addChild(child);
  return Object.assign(container, { handleInput: (data: string) => focus.handleInput(data) });
}
