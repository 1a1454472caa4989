#pragma once

namespace tare::report::html {

/// The series take Okabe and Ito's colours, which colour-blind readers can tell apart.
inline constexpr const char* style = R"css(
:root {
  color-scheme: light dark;
  --paper: #fff; --card: #f6f7f9; --ink: #1a1d21; --faint: #59626c; --rule: #d9dde2;
  --c0: #0072b2; --c1: #e69f00; --c2: #009e73; --c3: #d55e00;
  --c4: #56b4e9; --c5: #cc79a7; --c6: #3b4048; --c7: #a39600;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #14171a; --card: #1d2126; --ink: #e6e9ec; --faint: #a0a9b3; --rule: #363d45;
    --c0: #2e8bd0; --c4: #8fd3f8; --c6: #d5d9de; --c7: #f0e442;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 1200px; margin: 0 auto; padding: 20px 24px 60px; overflow-wrap: anywhere;
  font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
}
h1 { font-size: 15px; margin: 0; color: var(--faint); }
h2 { font-size: 17px; margin: 28px 0 8px; }
h3 { font-size: 14px; margin: 0 0 6px; }
p { margin: 2px 0; }
#conclusion { font-size: 21px; line-height: 1.3; font-weight: 600; margin: 6px 0 8px; }
.faint, .opening { color: var(--faint); }
.warning { font-weight: 700; border-left: 4px solid var(--c3); padding-left: 8px; }
nav {
  position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 4px 16px;
  align-items: center; margin-top: 10px; padding: 8px 0; background: var(--paper);
  border-bottom: 1px solid var(--rule);
}
#links { display: contents; }
nav input { margin-left: auto; width: 260px; }
a { color: var(--ink); }
input, select, button {
  font: inherit; color: inherit; background: var(--card); padding: 3px 8px; max-width: 100%;
  border: 1px solid var(--rule); border-radius: 4px;
}
button { cursor: pointer; margin: 6px 0; justify-self: start; align-self: start; }
section { scroll-margin-top: 50px; }
.controls, .legend { display: flex; flex-wrap: wrap; gap: 4px 14px; margin: 6px 0; }
.legend span { display: inline-flex; align-items: center; gap: 5px; font-size: 13px; }
.legend i { width: 12px; height: 12px; border-radius: 2px; }
.legend svg { width: 14px; flex: none; }
.grid {
  --least: 440px; display: grid; gap: 12px;
  grid-template-columns: repeat(auto-fill, minmax(min(var(--least), 100%), 1fr));
}
.grid.small { --least: 260px; }
.grid.small h3 { font-size: 12px; }
.grid.single { --least: 100%; }
.flow { display: flex; flex-wrap: wrap; gap: 12px; }
.flow > .card { flex: auto; max-width: 100%; }
.flow p { width: 0; min-width: max(100%, 300px); }
.card { background: var(--card); border-radius: 6px; padding: 10px 12px; overflow-x: auto; }
svg { display: block; width: 100%; }
svg text { font-size: 12px; fill: var(--faint); }
svg text.label { fill: var(--ink); paint-order: stroke; stroke: var(--card); stroke-width: 3px; }
svg .rule { stroke: var(--rule); fill: none; }
svg .guide { stroke: var(--faint); stroke-dasharray: 5 4; fill: none; }
svg .band { fill: var(--ink); fill-opacity: .1; }
.readout { min-height: 1.5em; font-size: 12px; color: var(--faint); }
.bars { display: grid; grid-template-columns: auto 1fr auto auto; gap: 3px 10px; font-size: 13px; }
.bars > span { white-space: nowrap; }
.bar { display: flex; height: 17px; }
.bar i { box-shadow: inset -1px 0 var(--card); }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td {
  padding: 2px 10px; text-align: right; white-space: pre; border-bottom: 1px solid var(--rule);
}
.number { text-align: right; font-variant-numeric: tabular-nums; }
.key { text-align: left; }
#context td { white-space: normal; }
.node { display: grid; grid-template-columns: minmax(260px, 1fr) repeat(8, 76px); font-size: 13px; }
.node:hover { background: var(--rule); }
.node > span:first-child::before { content: ""; display: inline-block; width: 16px; }
summary.node { cursor: pointer; list-style: none; }
summary.node > span:first-child::before { content: "\25b8"; }
details[open] > summary.node > span:first-child::before { content: "\25be"; }
)css";

}  // namespace tare::report::html
