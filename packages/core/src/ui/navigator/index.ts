export { type Closed, createNavigator, navigate } from "./component.ts";
export type { Command, DrawDetails, Effect, FindingList, Item, Menu, Tally } from "./list.ts";
export { initialState, type NavigatorState, restoredState } from "./state.ts";
