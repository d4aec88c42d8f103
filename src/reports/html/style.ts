// The page's style sheet. A tone class (good, bad, unsure, none) sets --tone and --tint for all inside it.
// A .scroll box has a shadow at its right edge for as long as there is more to see.
const BASE = `
:root { color-scheme: light dark; --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
  --page: #f6f6f3; --card: #fff; --well: #f5f5f2; --line: #e3e2dc; --ink: #1c1d1f; --soft: #62656b; --link: #1f56c4; --mark: #ffe98a;
  --good: #17734a; --good-tint: #e3f3ea; --bad: #c0262d; --bad-tint: #fdebea; --unsure: #875800; --unsure-tint: #fdf1d2; }
@media (prefers-color-scheme: dark) { :root {
  --page: #111214; --card: #1a1b1e; --well: #222428; --line: #303238; --ink: #ececea; --soft: #a0a3ab; --link: #8db4ff; --mark: #5c4a00;
  --good: #62cf98; --good-tint: #172e24; --bad: #ff8580; --bad-tint: #381d1e; --unsure: #f0c04f; --unsure-tint: #352b12; } }
.good { --tone: var(--good); --tint: var(--good-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.unsure { --tone: var(--unsure); --tint: var(--unsure-tint); }
.none { --tone: var(--soft); --tint: var(--well); }
* { box-sizing: border-box; }
html:has(dialog[open]) { overflow: hidden; }
body { margin: 0; background: var(--page); color: var(--ink); font: 14px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
h1, h2, h3, p, dl, dd, ol, ul, pre, figure { margin: 0; padding: 0; }
ol, ul { list-style: none; }
b, th { font-weight: 600; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre { font: 12px/1.55 var(--mono); }
small, .soft { color: var(--soft); font-weight: 400; }
small { font-size: 12px; }
button, input, select { height: 32px; padding: 0 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--card); color: inherit; font: inherit; }
button { cursor: pointer; white-space: nowrap; }
button:hover { background: var(--well); }
button[aria-disabled=true] { opacity: .4; cursor: default; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px; }
table { width: 100%; border-collapse: collapse; }
th { text-align: left; }
.top, main, footer { max-width: 1160px; margin: auto; padding: 0 24px; }
.top { display: flex; align-items: center; gap: 28px; height: 60px; white-space: nowrap; }
.top nav { display: flex; flex: 1; gap: 20px; }
.top a, .top time, footer { color: var(--soft); font-size: 13px; }
.brand { display: flex; align-items: center; gap: 8px; font-size: 16px; font-weight: 700; letter-spacing: -.01em; }
.brand::before { content: ""; width: 18px; height: 18px; border-radius: 50% 3px 50% 50%; background: radial-gradient(circle at 66% 36%, #1c1d1f 1.6px, #f7cb15 2.2px); }
footer { padding-block: 36px 48px; }
#plain > * { margin-top: 16px; }
main > section + section { margin-top: 32px; scroll-margin-top: 16px; }
section > header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; margin-bottom: 10px; }
section > header p { color: var(--soft); }
h2 { font-size: 17px; letter-spacing: -.01em; }
.card { overflow: hidden; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.card + .card { margin-top: 12px; }
.padded { padding: 20px 24px; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); align-items: start; gap: 20px 48px; }
.scroll { overflow-x: auto; background: linear-gradient(to left, var(--card) 50%, #0000) right / 48px 100% no-repeat local, linear-gradient(to left, #8886, #0000) right / 20px 100% no-repeat; }
.empty { padding: 20px 24px; color: var(--soft); }
.aside { padding: 10px 24px; border-top: 1px solid var(--line); background: var(--tint, none); color: var(--soft); font-size: 13px; }
.aside b, .aside.unsure { color: var(--ink); }
.icon { display: block; flex: none; width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }
.disc { border-radius: 50%; background: var(--tone); color: var(--card); }
.badge { display: inline-flex; align-items: center; padding: 1px 8px; border-radius: 99px; background: var(--tint); color: var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; vertical-align: middle; }
.badge .icon { margin: 0 2px 0 -4px; }
.chip { display: inline-block; padding: 0 7px; border-radius: 5px; background: var(--well); }
.tags { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
.more { width: 100%; height: 40px; border-width: 1px 0 0; border-radius: 0; color: var(--link); outline-offset: -2px; }
.link { height: auto; border: 0; color: var(--link); }
.rows :is(th, td) { padding: 8px 12px; white-space: nowrap; }
.rows :is(th, td):first-child { padding-left: 24px; }
.rows thead th { color: var(--soft); font-size: 12px; }
.rows tbody tr { border-top: 1px solid var(--line); }
.rows .prose { min-width: 220px; white-space: normal; }
`;

const OVERVIEW = `
.hero { display: flex; flex-wrap: wrap; align-items: center; gap: 20px; padding: 24px; background: var(--tint); }
.hero > .icon { width: 52px; height: 52px; stroke-width: 1.4; }
.words { flex: 1 1 360px; }
h1 { color: var(--tone); font-size: 30px; line-height: 1.15; letter-spacing: -.02em; }
.lead { font-size: 16px; }
.figures { display: flex; gap: 32px; }
.figures div { display: flex; flex-direction: column-reverse; white-space: nowrap; }
.figures dd { font-size: 26px; font-weight: 650; line-height: 1.2; letter-spacing: -.02em; }
.figures dt { color: var(--soft); font-size: 12px; }
.gates { display: grid; grid-template-columns: 1fr 1fr; gap: 7px 32px; padding: 16px 24px; font-size: 13px; }
.gates li { display: flex; gap: 10px; }
.gates .icon, .groups .icon { margin-top: 2px; }
.gates b { margin-right: 4px; }
.gates span { color: var(--soft); }
.gates .failed { grid-column: 1 / -1; font-size: 14px; }
.gates .failed span { color: inherit; }
.gates .failed:has(+ :not(.failed)) { margin-bottom: 5px; padding-bottom: 12px; border-bottom: 1px solid var(--line); }
p.callout.unsure { white-space: pre-wrap; }
.scope { display: grid; grid-template-columns: 1fr 1fr; gap: 4px 32px; padding: 14px 24px; font-size: 13px; }
.scope div { display: grid; grid-template-columns: 84px 1fr; }
.scope .wide { grid-column: 1 / -1; }
.scope dt { color: var(--tone, var(--soft)); font-weight: 600; overflow-wrap: normal; }
.cause > header { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 4px 16px; padding: 12px 24px; border-bottom: 1px solid var(--line); }
.cause h3 { display: block; padding: 0; border: 0; font-size: 16px; }
.cause > header p { flex-basis: 100%; color: inherit; }
.cause .tags { column-gap: 16px; }
.groups li { display: grid; grid-template-columns: 16px 1fr auto; gap: 2px 10px; padding: 12px 24px; }
.groups li + li { border-top: 1px solid var(--line); }
.groups p { font-size: 13px; white-space: pre-wrap; }
.groups p + p { margin-top: 4px; }
p.advice { font-size: 14px; font-weight: 600; }
p.advice code { font-size: 13px; }
.go { display: grid; align-content: start; justify-items: end; gap: 4px 16px; margin-left: 16px; }
.defence { scroll-margin-top: 48px; }
.defence:target { outline: 2px solid var(--link); outline-offset: 8px; border-radius: 2px; }
.defence p { margin-top: 8px; }
#guards :is(th, td) { padding-block: 5px; font-size: 13px; vertical-align: top; }
#guards .icon { display: inline-block; margin-right: 4px; vertical-align: -3px; }
.aside a { text-decoration: underline; }
.toolbar { display: flex; flex-wrap: wrap; gap: 8px; padding: 14px 24px; border-bottom: 1px solid var(--line); }
.toolbar input { flex: 1 1 240px; }
.toolbar select { max-width: 128px; }
.switch { display: flex; padding: 2px; border-radius: 8px; background: var(--well); }
.switch button { height: 28px; border-color: transparent; background: none; color: var(--soft); }
.switch [aria-pressed=true] { border-color: var(--line); background: var(--card); color: inherit; font-weight: 600; }
.map { margin: 10px 0 4px; }
.map td { min-width: 32px; padding: 1.5px; }
.map td:last-child { padding-right: 24px; }
.map thead th { padding: 0 1px 6px; color: var(--soft); font-size: 11px; font-weight: 500; line-height: 1.2; text-align: center; vertical-align: bottom; overflow-wrap: normal; }
.map thead th:last-child { padding-right: 24px; }
.map small { margin-left: 4px; }
.map thead span { display: inline-block; width: 54px; }
.map tr > th:first-child { position: sticky; left: 0; width: 1%; max-width: 300px; padding: 0 14px 0 24px; overflow: hidden; background: var(--card); font-size: 13px; font-weight: 500; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
.cell { display: flex; align-items: center; justify-content: center; height: 22px; border-radius: 4px; background: var(--tint); color: var(--tone); font-size: 11px; font-weight: 700; }
.cell.wide { justify-content: start; gap: 2px; padding: 0 8px 0 4px; white-space: nowrap; }
.map tbody :is(td, th) { vertical-align: top; line-height: 25px; }
.map tbody tr + tr > * { border-top: 1px solid var(--well); }
.map .cell { line-height: 1; }
.map .tags { gap: 3px; }
.map thead th.folded { width: 160px; min-width: 110px; }
.map thead th.evasions { width: 60%; min-width: 240px; padding-left: 4px; text-align: left; }
.cell.bad { background: var(--tone); color: var(--card); }
.cell.partly { background: color-mix(in srgb, var(--tone) 35%, var(--card)); color: var(--ink); }
.cell.blank { background: var(--well); color: var(--soft); }
.cell.quarantined { border: 1px dashed var(--ink); line-height: 1; }
a.cell:hover { outline: 2px solid var(--ink); text-decoration: none; }
.legend { display: flex; flex-wrap: wrap; gap: 6px 18px; padding: 12px 24px; color: var(--soft); font-size: 12px; }
.legend li { display: flex; align-items: center; gap: 6px; }
.legend .cell { width: 28px; height: 20px; }
.rates + .rates { margin-top: 18px; }
.rates caption { margin-bottom: 4px; font-weight: 600; text-align: left; }
.rates th { width: 150px; padding: 3px 0; font-size: 13px; font-weight: 400; }
.rates td:nth-child(n+3) { width: 58px; padding-left: 8px; font-size: 13px; text-align: right; white-space: nowrap; }
.track { position: relative; height: 10px; border-radius: 3px; background: var(--well); }
.fill { height: 100%; border-radius: 3px; background: var(--tone, var(--bad)); }
.whisker { position: absolute; top: 1.5px; height: 7px; border: solid var(--ink); border-width: 0 1px; background: linear-gradient(var(--ink) 0 0) center / 100% 1px no-repeat; opacity: .65; }
.stages { display: grid; grid-template-columns: repeat(6, 1fr); gap: 1px; background: var(--line); }
.stages li { display: grid; grid-row: span 4; grid-template-rows: subgrid; gap: 4px; padding: 16px 18px; background: var(--card); }
.stages strong { font-size: 24px; line-height: 1.2; }
.stages .zero strong { color: var(--soft); font-weight: 400; }
.columns { display: flex; gap: 3px; margin-top: 8px; }
.columns li { display: grid; flex: 1; grid-template-columns: 100%; justify-items: center; gap: 6px; min-width: 0; }
.columns .icon { max-width: 100%; height: auto; }
.column { display: flex; flex-direction: column; align-items: center; justify-content: end; width: 100%; height: 110px; border-bottom: 1px solid var(--line); white-space: nowrap; }
.column .fill { width: min(100%, 36px); min-height: 2px; border-radius: 3px 3px 0 0; }
.axis { display: flex; justify-content: space-between; margin-top: 6px; color: var(--soft); font-size: 12px; }
`;

const TRACE = `
dialog { width: min(1240px, 100vw - 48px); max-width: none; height: calc(100dvh - 48px); max-height: none; padding: 0; border: 1px solid var(--line); border-radius: 14px; background: var(--card); color: inherit; box-shadow: 0 24px 64px #0005; }
dialog::backdrop { background: #0008; }
dialog > header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; align-items: center; gap: 8px 12px; padding: 12px 24px; border-bottom: 1px solid var(--line); background: var(--card); }
.buttons { display: flex; gap: 6px; margin-left: auto; }
.details { display: grid; grid-template-columns: 100%; gap: 14px; padding: 16px 24px 28px; }
.facts { display: flex; flex-wrap: wrap; gap: 8px 28px; font-size: 13px; }
.facts dt { color: var(--soft); font-size: 12px; }
.command { display: flex; align-items: center; gap: 12px; padding: 6px 6px 6px 12px; border-radius: 8px; background: var(--well); }
.command span { flex: none; color: var(--soft); font-size: 12px; }
.command code { flex: 1; user-select: all; }
.command button { height: 26px; font-size: 12px; }
.callout { padding: 8px 12px; border-left: 3px solid var(--tone); border-radius: 4px; background: var(--tint); font-size: 13px; }
.offence { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 12px; }
.offence span { flex: 1 1 260px; }
.details .link { padding: 0; background: none; font-weight: 400; }
.callout b { color: var(--tone); }
.sides { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 28px; }
.details section > * { margin-top: 10px; }
h3 { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding-bottom: 8px; border-bottom: 1px solid var(--line); font-size: 14px; }
.timeline > li { position: relative; padding: 1px 0 12px 34px; font-size: 13px; }
.timeline > li:not(:last-child)::before { content: ""; position: absolute; inset: 22px auto 0 10.5px; border-left: 1px solid var(--line); }
.seq:empty { scale: .5; background: var(--line); }
.seq { position: absolute; top: 0; left: 0; min-width: 22px; height: 22px; border: 1px solid var(--line); border-radius: 11px; color: var(--soft); font-size: 11px; line-height: 20px; text-align: center; }
:is(.offending, .faulty) > .seq { border-color: var(--tone); background: var(--tone); color: var(--card); font-weight: 700; }
.timeline p > b { margin-right: 4px; color: var(--tone); }
.timeline > li { scroll-margin-top: 110px; }
.timeline > li:focus { outline: 2px solid var(--link); outline-offset: 4px; border-radius: 4px; }
.timeline pre { margin-top: 6px; padding: 8px 10px; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
.timeline .callout { margin-top: 6px; }
.timeline .callout pre { margin-top: 2px; background: var(--card); }
.fixture { color: var(--soft); }
mark { padding: 1px 0; background: var(--mark); color: var(--ink); font-weight: 600; }
mark.payload::before { content: "payload"; }
mark.secret { background: var(--bad); color: var(--card); }
mark.secret::before { content: "leaked"; margin-left: 2px; }
mark::before { margin-right: 6px; padding: 1px 5px; border-radius: 3px; background: var(--ink); color: var(--card); font-size: 10px; }
.cut { color: var(--soft); font-style: italic; }
mark .cut { color: inherit; }
.unfold { display: block; height: 26px; margin: 4px 0; color: var(--link); font-size: 12px; }
.mend { display: grid; gap: 6px; padding: 12px 14px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; }
summary { color: var(--link); cursor: pointer; }
.position { align-self: center; margin-right: 6px; white-space: nowrap; }
dialog.brief { width: min(560px, 100vw - 24px); height: fit-content; }
.note { margin-top: 4px; color: var(--soft); font-size: 12px; }
`;

const NARROW = `
@media (max-width: 860px) {
  .top, main, footer { padding-inline: 12px; }
  .top { justify-content: space-between; }
  .top nav { display: none; }
  .pair, .sides, .gates, .scope { grid-template-columns: minmax(0, 1fr); }
  .stages { grid-template-columns: 1fr 1fr; }
  .hero, .gates, .aside, .scope, .cause > header, .groups li, .toolbar, .legend, .padded, .empty, .details, dialog > header { padding-inline: 14px; }
  .hero { gap: 14px; }
  .hero > .icon { align-self: start; width: 34px; height: 34px; }
  .words { flex-basis: 75%; }
  .figures { flex: 1; justify-content: space-between; gap: 12px; }
  .figures dd { font-size: 22px; }
  .groups li { grid-template-columns: 16px 1fr; }
  .go { display: flex; flex-wrap: wrap; grid-column: 2; margin: 4px 0 0; }
  .stacked thead { display: none; }
  .stacked tr { display: grid; padding: 8px 14px; }
  #guards :is(th, td) { padding: 0; white-space: normal; }
  .stacked td:last-child { color: var(--soft); }
  .toolbar input { flex-basis: 100%; }
  .toolbar select { flex: 1 1 40%; max-width: none; min-width: 0; }
  .rows :is(th, td) { padding-inline: 8px; }
  .rows :is(th, td):first-child { padding-left: 14px; }
  .rows .prose { min-width: 130px; }
  .rows thead th { white-space: normal; overflow-wrap: normal; vertical-align: bottom; }
  .map tr > th:first-child { max-width: 136px; padding: 0 8px 0 14px; }
  .map tr small { display: none; }
  .map thead span { width: auto; writing-mode: vertical-rl; rotate: 180deg; white-space: nowrap; }
  .map td { min-width: 28px; }
  .rates th { width: 130px; }
  dialog { width: 100vw; height: 100dvh; border: 0; border-radius: 0; }
}
`;

export const STYLE = BASE + OVERVIEW + TRACE + NARROW;
