export const STYLES = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #d9dde4; --text: #171b22; --muted: #555e6d;
  --red: #b4232a; --amber: #8a5200; --green: #17692f; --blue: #1d56c4; --bar: #d9484f;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #161a21; --well: #0e1116; --line: #2e3540; --text: #e7eaf0; --muted: #a0a9b8;
    --red: #ff8f8f; --amber: #f0b95a; --green: #6fd58d; --blue: #8db4ff; --bar: #f0686e;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
header, main, footer { max-width: 62rem; margin: 0 auto; padding: 1rem 1.25rem; }
header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: .25rem 1rem; padding-bottom: 0; }
h1, h2, h3, h4, p, ul, ol, dl, dd, pre { margin: 0; }
a { color: var(--blue); }
main, article, section, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: .75rem; }
main { gap: 2.5rem; }
article { gap: 1rem; }
article + article { border-top: 2px solid var(--line); padding-top: 2.5rem; }
section { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 1rem 1.25rem; }
.title { font-size: clamp(1.2rem, 3.5vw, 1.6rem); line-height: 1.3; letter-spacing: -.01em; }
.heading { color: var(--muted); font-size: .78rem; letter-spacing: .06em; text-transform: uppercase; }
.muted, dt, footer { color: var(--muted); font-size: .875rem; }
.row { display: flex; flex-wrap: wrap; align-items: baseline; gap: .35rem .5rem; }
.badge { border: 1px solid; border-radius: 1rem; color: var(--muted); font-size: .78rem; font-weight: 600; padding: 0 .55rem; white-space: nowrap; }
.critical, .failing, .destructive, .confirmed { color: var(--red); }
.warning, .waiting, .caution, .unknown { color: var(--amber); }
.recovered, .safe, .ruled-out { color: var(--green); }
.alert { border-left: 3px solid var(--red); background: var(--well); padding: .5rem .75rem; }
dl { display: flex; flex-wrap: wrap; gap: .5rem 2rem; }
ul, ol { display: grid; grid-template-columns: minmax(0, 1fr); gap: .6rem; list-style: none; padding: 0; }
.divided > * + * { border-top: 1px solid var(--line); padding-top: .6rem; }
pre { background: var(--well); border: 1px solid var(--line); border-radius: 6px; font: .82rem/1.5 var(--mono); padding: .6rem .75rem; white-space: pre-wrap; }
code { font: .85em var(--mono); }
li > pre { margin-top: .3rem; }
.copy { -webkit-user-select: all; user-select: all; }
.context { color: var(--muted); }
mark { background: none; color: var(--text); font-weight: 600; }
summary { cursor: pointer; }
details > :not(summary) { margin-top: .6rem; }
table { border-collapse: collapse; width: 100%; }
th { color: var(--muted); font-size: .875rem; font-weight: 400; text-align: left; }
td { border-top: 1px solid var(--line); padding: .3rem 0; }
tr > :last-child { font-variant-numeric: tabular-nums; padding-left: 1rem; text-align: right; white-space: nowrap; }
svg { font-size: 12px; }
svg svg { overflow: visible; }
text { fill: var(--muted); }
.lane-name { fill: var(--text); }
.track { fill: var(--well); }
.bar { fill: var(--bar); }
.hatch { stroke: var(--muted); }
.pin { fill: var(--blue); stroke: var(--card); }
.pin-line { stroke: var(--blue); stroke-dasharray: 2 2; }
.pin-number { fill: var(--card); font-size: 10px; font-weight: 700; }
@media (max-width: 40rem) {
  header, main, footer { padding-inline: .75rem; }
  section { padding: .75rem; }
}
`;
