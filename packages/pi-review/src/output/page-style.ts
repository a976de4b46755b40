export const PAGE_STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --code: #f3f4f6; --text: #1c2128; --soft: #565f6b;
  --rule: #d5d9e0; --link: #0b57b8; --good: #176b37; --added: #dcf5e2; --removed: #fde4e2;
  --critical: #8c1060; --high: #c0281e; --medium: #8a5f00; --low: #35649c;
  --keyword: #a3257c; --string: #14612f; --literal: #0b57b8; --name: #6b3fb8; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101318; --card: #191d24; --code: #12161c; --text: #e3e7ed; --soft: #9ba5b3;
    --rule: #333a45; --link: #86b9ff; --good: #74d394; --added: #15321f; --removed: #3d1c1c;
    --critical: #ff8ad0; --high: #ff8f80; --medium: #eec25c; --low: #8fb8e8;
    --keyword: #f79ad3; --string: #9bdcab; --literal: #86b9ff; --name: #c9adff; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem 1.25rem; max-width: 78rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0 0 .4rem; font-size: 1.08rem; }
a { color: var(--link); }
header p { margin: .3rem 0; }
header p, dt, .place, .number, .state, summary { color: var(--soft); }
article, section, nav { margin: 1rem 0; padding: 1rem 1.15rem; background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; }
.critical { --tone: var(--critical); }
.high, .alert { --tone: var(--high); }
.medium { --tone: var(--medium); }
.low { --tone: var(--low); }
article, .alert { border-left: 5px solid var(--tone); }
.label { display: inline-block; margin: 0 .35rem .2rem 0; padding: 0 .55rem; border: 1px solid; border-radius: 1rem;
  font-size: .8rem; color: var(--soft); }
.label.critical, .label.high { background: var(--tone); border-color: var(--tone); color: var(--card); font-weight: 600; }
.label.medium, .label.low { color: var(--tone); }
.blocking, .reverted, .reproduced { color: var(--high); }
.plausible, .unverified { color: var(--medium); }
.fixed, .resolved { color: var(--good); }
nav ol { margin: 0; padding: 0; list-style: none; }
nav li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .5rem; padding: .2rem 0; }
nav li + li { border-top: 1px solid var(--rule); }
nav a { flex: 1 1 12rem; text-decoration: none; }
nav .label { flex: 0 0 4.8rem; text-align: center; }
.state { font-size: .8rem; }
.sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1.25rem; margin-top: .8rem; }
@media (max-width: 50rem) {
  body { padding: 1rem .6rem; }
  h1 { font-size: 1.2rem; }
  .sides { grid-template-columns: minmax(0, 1fr); }
}
dl, dd, ul, dd p { margin: 0; }
dt { font-size: .8rem; font-weight: 600; }
dd { margin-bottom: .55rem; }
dd :is(h1, h2, h3) { font-size: 1rem; }
table { border-collapse: collapse; }
th, td { padding: .1rem .5rem; border: 1px solid var(--rule); }
pre, code, .place { font: .82rem/1.55 ui-monospace, monospace; }
code { padding: .1rem .25rem; background: var(--code); border-radius: 4px; }
pre { margin: .3rem 0; padding: .5rem .7rem; background: var(--code); border-radius: 6px; tab-size: 4;
  white-space: pre-wrap; }
pre code { padding: 0; }
.diff { padding: .5rem 0; }
.row { display: flex; padding-right: .6rem; border-left: 3px solid transparent; }
.added, .hljs-addition { background: var(--added); }
.removed, .hljs-deletion { background: var(--removed); }
.cited { border-left-color: var(--tone); font-weight: 600; }
.number { flex: 0 0 4rem; padding-right: .6rem; text-align: right; white-space: pre; user-select: none; }
.proof { margin-top: .8rem; }
.proof p { margin: .6rem 0 0; }
summary { cursor: pointer; }
.hljs-keyword, .hljs-meta { color: var(--keyword); }
.hljs-string, .hljs-regexp { color: var(--string); }
.hljs-number, .hljs-literal, .hljs-built_in, .hljs-type { color: var(--literal); }
.hljs-title, .hljs-name, .hljs-attr { color: var(--name); }
.hljs-comment { color: var(--soft); font-style: italic; }
`;
