#pragma once

#include <string_view>

namespace sightline::cli {

inline constexpr std::string_view report_style = R"css(
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2330; --dim: #5f6b7d;
  --rule: #e1e5eb; --method: #1f6feb; --baseline: #d9822b; --ideal: #8792a2; --good: #18794e;
  --bad: #c62a2f }
@media (prefers-color-scheme: dark) { :root { --page: #12161c; --card: #1b212a; --ink: #e6eaf0;
  --dim: #9aa6b6; --rule: #2d3642; --method: #62a4ff; --baseline: #f0a35a; --good: #4cc38a;
  --bad: #ff7b7f } }
* { box-sizing: border-box }
body { margin: 0 auto; padding: 32px 20px 48px; max-width: 1160px; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
h1 { margin: 0; font-size: 28px; line-height: 1.2; overflow-wrap: anywhere }
h2 { margin: 32px 0 4px; font-size: 19px }
h3 { margin: 0; font-size: 16px }
p { margin: 6px 0 }
.note, dt, th { color: var(--dim) }
.card { margin-top: 12px; padding: 16px 20px; border: 1px solid var(--rule); border-radius: 10px;
  background: var(--card); overflow-x: auto }
.top { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 16px;
  margin-top: 20px }
.top .card { margin: 0 }
.top img { width: 100%; height: 100%; max-height: 480px; object-fit: contain; border-radius: 10px;
  background: var(--rule) }
.choice { margin: 0 0 8px; color: var(--method); font-size: 24px; font-weight: 700; line-height: 1.2 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 24px; margin: 0 }
dd { margin: 0; overflow-wrap: anywhere }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 6px 10px; text-align: right; white-space: nowrap }
th { font-size: 13px; font-weight: 600 }
td { border-top: 1px solid var(--rule) }
th:first-child, td:first-child { text-align: left }
.names td:first-child { white-space: normal; overflow-wrap: anywhere }
tr.lesser td { color: var(--dim) }
tr.chief td:first-child { font-weight: 700 }
td.bar { width: 18%; min-width: 80px }
td.bar div { height: 10px; min-width: 2px; border-radius: 3px; background: var(--ideal) }
tr.chief td.bar div { background: var(--method) }
.good { color: var(--good) }
.bad { color: var(--bad); font-weight: 600 }
.heading { display: flex; flex-wrap: wrap; gap: 4px 18px; align-items: baseline }
.heading h3 { margin-right: auto }
.key::before { content: ""; display: inline-block; width: 18px; margin-right: 6px;
  border-top: 3px solid var(--colour); vertical-align: middle }
.method { --colour: var(--method) }
.baseline { --colour: var(--baseline) }
.ideal { --colour: var(--ideal) }
.charts { display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px; margin-top: 8px }
svg text { fill: var(--dim); font-size: 11px }
svg .title { fill: var(--ink); font-size: 12.5px }
svg line { stroke: var(--rule) }
svg polyline { fill: none; stroke: var(--colour); stroke-width: 1.6; stroke-linejoin: round }
svg .ideal { stroke-dasharray: 4 3 }
@media (max-width: 760px) { .top, .charts { grid-template-columns: 1fr } }
)css";

}  // namespace sightline::cli
