export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f6f7f9; --rule: #d9dde3; --text: #1c2128;
  --quiet: #59626e; --good: #17753a; --bad: #c1202c; --warn: #8a5a00; --accent: #1a5fd0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101318; --panel: #191e26; --rule: #333b47; --text: #e4e9f0;
    --quiet: #9ba6b4; --good: #56c877; --bad: #ff8580; --warn: #e3b24a; --accent: #7ab3ff; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
a { color: var(--accent); }
h1 { margin: .2rem 0 .4rem; font-size: 1.45rem; line-height: 1.3; }
h2 { display: inline; font-size: 1.05rem; }
h3, h4 { margin: 0; font-size: 1rem; }
h4 { margin-top: .8rem; }
p { margin: .2rem 0; }
code, pre, .call, .place { font: .88em/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { margin: .3rem 0; padding: .5rem .7rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
del, ins, .badge, .at-fault { background: color-mix(in srgb, var(--tone) 10%, transparent); }
del, ins, .badge, h1, .broken { color: var(--tone); }
.good, ins { --tone: var(--good); }
.bad, del, .at-fault { --tone: var(--bad); }
.warn { --tone: var(--warn); }
.quiet { --tone: var(--quiet); }
.muted, .place, .who, .result, thead { color: var(--quiet); }
.place { font-weight: normal; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
summary { cursor: pointer; }
.badge { padding: .05rem .5rem; border-radius: 1rem; font-size: .8rem; font-weight: 600; white-space: nowrap; }
.point { margin: .4rem 0; padding-left: .8rem; border-left: 2px solid var(--rule); }
.section { margin-top: .6rem; }
main, .evidence, #contracts { margin-top: 1.2rem; }
.item { margin: .5rem 0; padding: .6rem .9rem; border: 1px solid var(--rule); border-radius: 8px; }
.controls { display: flex; flex-wrap: wrap; gap: .6rem; align-items: center; margin: .5rem 0; }
input, select { padding: .35rem .6rem; border: 1px solid var(--quiet); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit; }
input { flex: 1 1 14rem; }
.contract { border-top: 1px solid var(--rule); }
.contract > summary { display: grid; grid-template-columns: .7rem 6.5rem minmax(0, 1fr) 5.5rem 11rem; gap: .6rem;
  align-items: center; justify-items: start; padding: .5rem .8rem .5rem .4rem; }
.contract > summary::before { content: '▸' / ''; color: var(--quiet); }
.contract[open] > summary::before { content: '▾' / ''; }
.contract > summary::-webkit-details-marker { display: none; }
.contract > summary:hover { background: var(--panel); }
.name { font-weight: 600; overflow-wrap: anywhere; }
.place, .fact { display: inline-block; max-width: 100%; }
.failed { margin: .3rem 0; padding: 0; list-style: none; }
.failed > li { padding: .15rem 0; }
.failed a { font-weight: 600; }
.tally { justify-self: end; white-space: nowrap; font-variant-numeric: tabular-nums; }
.body { padding: 0 .8rem 1rem 1.7rem; }
.interval { width: 100%; height: 20px; overflow: visible; fill: var(--tone); }
.band { opacity: .35; }
.needed { fill: var(--text); }
.track { fill: var(--rule); }
.share { width: 3.5rem; height: 8px; fill: var(--accent); }
.comparison { display: flex; flex-wrap: wrap; gap: .8rem 1.5rem; align-items: start; margin: .9rem 0; }
table { flex: 1 1 26rem; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .2rem .6rem .2rem 0; border-bottom: 1px solid var(--rule); font-weight: normal; text-align: left; }
td { width: 8rem; white-space: nowrap; }
th code { overflow-wrap: anywhere; }
.trial { margin: .35rem 0; border: 1px solid var(--rule); border-radius: 8px; }
.trial > summary { padding: .3rem .7rem; }
.steps { margin: 0; padding: 0; list-style: none; }
.steps > li { display: grid; grid-template-columns: 4rem minmax(0, 1fr); padding: .35rem .7rem; border-top: 1px solid var(--rule); }
.steps > .turn { display: block; background: var(--panel); font-size: .85rem; font-weight: 600; }
.held { color: var(--good); }
.link { margin: 0; padding: .2rem .7rem .4rem; font-size: .85rem; text-align: right; }
.pair { margin-top: .3rem; border: 1px solid var(--rule); border-radius: 8px; overflow: hidden; }
.pair > li { grid-template-columns: 4rem repeat(2, minmax(0, 1fr)); column-gap: .9rem; }
.pair > .sides { border-top: 0; background: var(--panel); font-weight: 600; }
.pair .both, .first-mark { grid-column: 2 / -1; }
.pair .both { color: var(--quiet); }
.first { box-shadow: inset 3px 0 var(--warn); }
.first-mark { color: var(--warn); font-size: .85rem; font-weight: 600; }
.first > .who { grid-column: 1; }
.pair del, .pair ins { text-decoration: none; font-weight: 600; }
.who { font-size: .85rem; }
.text { white-space: pre-wrap; }
.result > .text::before { content: '→ '; }
.at-fault { box-shadow: inset 3px 0 var(--bad); }
@media (max-width: 44rem) {
  .contract > summary { grid-template-columns: .7rem 6.5rem minmax(0, 1fr); row-gap: .1rem; }
  .tally { grid-column: 2; justify-self: start; }
  .body { padding-left: .4rem; }
  h1 { font-size: 1.15rem; }
  header p { font-size: .85rem; }
  td { width: 5rem; }
  .share { display: block; }
  .steps > li { grid-template-columns: 3.2rem minmax(0, 1fr); padding: .35rem .5rem; }
  .pair > .sides { display: none; }
  .was, .now { grid-column: 2; }
  .was::before, .now::before { color: var(--quiet); font: 600 .8rem system-ui, sans-serif; }
  .was::before { content: 'Accepted'; }
  .now::before { content: 'This run'; }
}
`;
