// The one screen for all settings: a page for each package and scope.
import { DynamicBorder, type ExtensionContext, type Theme } from "@earendil-works/pi-coding-agent";
import { type Component, matchesKey, Text, type TUI } from "@earendil-works/pi-tui";
import { messageOf, plainText } from "../host/text.ts";
import type { SettingsFile } from "../settings/file.ts";
import type { SettingsScope } from "../settings/layers.ts";
import { fit, keepEnd } from "../ui/frame.ts";
import { shortPath } from "./report.ts";
import { FieldList, type Notice } from "./settings-list.ts";

/** Throws when that file may not be edited. */
export type OpenFile = (name: string, scope: SettingsScope) => SettingsFile;

interface Pages {
  names: string[];
  open: OpenFile;
}

interface Place {
  name: string;
  scope: SettingsScope;
}

const SCOPES: SettingsScope[] = ["global", "project"];
// The borders, the headings, the search, a description, a notice, the hints and Pi's footer.
const OTHER_ROWS = 17;
const MIN_ROWS = 3;

export function showSettings(ctx: ExtensionContext, pages: Pages, start: Place): Promise<void> {
  return ctx.ui.custom<void>(
    (tui, theme, _keys, done) => new SettingsScreen({ tui, theme, cwd: ctx.cwd, done }, pages, start),
  );
}

interface Surroundings {
  tui: TUI;
  theme: Theme;
  cwd: string;
  done(): void;
}

class SettingsScreen implements Component {
  readonly capturesViewportInput = true;
  readonly #around: Surroundings;
  readonly #pages: Pages;
  #place: Place;
  /** Absent when the file cannot be edited, and then the notice says why. */
  #page: { path: string; list: FieldList } | undefined;
  #notice: Notice | undefined;

  constructor(around: Surroundings, pages: Pages, start: Place) {
    this.#around = around;
    this.#pages = pages;
    this.#place = start;
    this.#turnTo(start);
  }

  handleInput(data: string): void {
    const { name, scope } = this.#place;
    const list: FieldList | undefined = this.#page?.list;
    if (list?.isPrompting) list.handleInput(data);
    else if (matchesKey(data, "tab")) this.#turnTo({ name: next(this.#pages.names, name), scope });
    else if (matchesKey(data, "shift+tab")) this.#turnTo({ name, scope: next(SCOPES, scope) });
    else if (list) list.handleInput(data);
    else if (matchesKey(data, "escape") || matchesKey(data, "ctrl+c")) this.#around.done();
    this.#around.tui.requestRender();
  }

  render(width: number): string[] {
    const { theme, cwd } = this.#around;
    const page = this.#page;
    const notice = this.#notice;
    const border = new DynamicBorder((text) => theme.fg("border", text)).render(width);
    const tabs = [
      this.#tabs(this.#pages.names, this.#place.name, "tab"),
      this.#tabs(SCOPES, this.#place.scope, "shift+tab"),
    ];
    const origin = page ? `* set in ${keepEnd(plainText(shortPath(page.path, cwd)), width - 11)}` : "Esc closes";
    return [
      ...border,
      fit(` ${tabs.join("   ")}`, width),
      fit(` ${theme.fg("muted", origin)}`, width),
      ...(page?.list.render(width) ?? []),
      ...(notice ? new Text(theme.fg(notice.colour, plainText(notice.text)), 1, 0).render(width) : []),
      ...border,
    ];
  }

  invalidate(): void {
    const list: FieldList | undefined = this.#page?.list;
    list?.invalidate();
  }

  #tabs(choices: string[], current: string, key: string): string {
    const { theme } = this.#around;
    const names = choices.map((name) => (name === current ? theme.bold(theme.fg("accent", `[${name}]`)) : name));
    return choices.length > 1 ? `${names.join(" ")} ${theme.fg("muted", `(${key})`)}` : names.join("");
  }

  #turnTo(place: Place): void {
    const { tui, theme, done } = this.#around;
    const notify = (notice: Notice | undefined): void => {
      this.#notice = notice;
    };
    this.#place = place;
    try {
      const file = this.#pages.open(place.name, place.scope);
      const rows = Math.max(MIN_ROWS, tui.terminal.rows - OTHER_ROWS);
      this.#page = { path: file.path, list: new FieldList(file, { rows, theme, notify, close: done }) };
    } catch (error) {
      this.#page = undefined;
      notify({ text: messageOf(error), colour: "error" });
    }
  }
}

function next<T>(choices: T[], current: T): T {
  return choices[(choices.indexOf(current) + 1) % choices.length] as T;
}
