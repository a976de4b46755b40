export const PAGE_STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --code: #f3f4f6; --text: #1c2128; --soft: #565f6b;
  --rule: #d5d9e0; --mark: #fff0b8; --bad: #b3261e; --warn: #8a5300; --good: #176b37; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101318; --card: #191d24; --code: #12161c; --text: #e3e7ed; --soft: #9ba5b3;
    --rule: #333a45; --mark: #463c14; --bad: #ff9189; --warn: #eebb5c; --good: #74d394; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 78rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0 0 .4rem; font-size: 1.08rem; }
header p, dt, .place, .number, summary { color: var(--soft); }
article, section { margin: 1rem 0; padding: 1rem 1.15rem; background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; }
.alert { border-left: 4px solid var(--bad); }
.label { display: inline-block; margin-right: .35rem; padding: 0 .55rem; border: 1px solid; border-radius: 1rem;
  font-size: .8rem; color: var(--soft); }
.critical, .high, .blocking, .reverted { color: var(--bad); }
.medium, .plausible, .unverified { color: var(--warn); }
.fixed { color: var(--good); }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1.25rem; margin-top: .8rem; }
@media (max-width: 50rem) { .sides { grid-template-columns: minmax(0, 1fr); } }
dl, dd, ul { margin: 0; }
dt { font-size: .8rem; font-weight: 600; }
dd { margin-bottom: .55rem; white-space: pre-wrap; }
pre, .place { font: .82rem/1.55 ui-monospace, monospace; }
pre { margin: .3rem 0 0; padding: .5rem 0; background: var(--code); border-radius: 6px; tab-size: 4; }
.row { display: flex; padding-right: .6rem; white-space: pre-wrap; }
.cited { background: var(--mark); }
.number { flex: 0 0 3.6rem; padding-right: .9rem; text-align: right; user-select: none; }
summary { cursor: pointer; }
`;
