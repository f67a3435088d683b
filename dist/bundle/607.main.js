"use strict";exports.id=607,exports.ids=[607],exports.modules={7750:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{K:()=>renderHtml});var _chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(48758),_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(75441),_chunk_WSTQCF3P_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(
11968),_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(71460),_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(48087),_chunk_EAYGNFCN_js__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(3720),_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(53050),_chunk_SEB2IK73_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(15029),node_crypto__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(
77598);function spansHtml(spans){return spans.map(span=>typeof span=="string"?(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(span):"code"in span?`<code>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(span.code)}</code>`:`<span class="place">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)((0,_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__.Z9)(span.place))}</span>`).join("")}
function blockHtml(block){switch(block.kind){case"line":return`<p>${spansHtml(block.spans)}</p>`;case"point":return`<div class="point"><p>${spansHtml(block.spans)}</p>${blocksHtml(block.blocks)}</div>`;case"excerpt":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.EC)(block.text);case"diff":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.bZ)(block.hunk)}}function blocksHtml(blocks){
return blocks.map(blockHtml).join("")}function badge({label,tone}){return`<span class="badge ${tone}">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(label)}</span>`}var along=rate=>`${(rate*100).toFixed(1)}%`;function intervalChart(contract){const{passRate,gate}=contract,[low,high]=contract.interval,label=`pass rate ${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.l9)(passRate)}, int\
erval ${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.l9)(low)} to ${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.l9)(high)}, ${(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.WS)(gate.passRate)} needed`;return`<svg class="interval ${(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.c2)(contract).tone}" role="img"><title>${label}</title><rect class="track" y="9" width="100%" height=\
"2"/><rect class="band" x="${along(low)}" y="5" width="${along(high-low)}" height="10" rx="3"/><rect class="needed" x="${along(gate.passRate)}" y="1" width="2" height="18"/><circle cx="${along(passRate)}" cy="10" r="5"/></svg>`}function shareBar(count,total){return`<svg class="share" aria-hidden="true">${`<rect class="track" width="100%" height="8" rx="2"/><rect width="${along(count/total)}" heigh\
t="8" rx="2"/>`}</svg> ${count} of ${total}`}var UNKNOWN="not known",MEASURES={"Trials passed":({passes,trials})=>shareBar(passes,trials),"Trials with an error":({errors,trials})=>shareBar(errors,trials),"Mean tokens":({meanTokens})=>meanTokens===null?UNKNOWN:(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.B4)(meanTokens),"Mean steps":({meanSteps})=>meanSteps===null?UNKNOWN:meanSteps.toFixed(1),
"Mean time":({meanLatency})=>(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.a3)(meanLatency)};function table(corner,columns,rows){const head=[corner,...columns].map(text=>`<th scope="col">${text}</th>`).join(""),body=rows.map(([name,cells])=>{const data=cells.map(cell=>`<td>${cell}</td>`).join("");return`<tr><th scope="row">${name}</th>${data}</tr>`});return`<table><thead><tr>${head}</tr></the\
ad><tbody>${body.join("")}</tbody></table>`}function pathRows(sides){const keyOf=({tools})=>JSON.stringify(tools),all=sides.toReversed().flatMap(({paths})=>paths);return(0,_chunk_EAYGNFCN_js__WEBPACK_IMPORTED_MODULE_8__.$z)(all,keyOf).map(same=>[`<code>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)((0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Ou)(same[0].tools))}</code>`,sides.map(
({paths,trials})=>{const count=same.findLast(path=>paths.includes(path))?.count??0;return paths.length===0?UNKNOWN:shareBar(count,trials)})])}function comparisonHtml(now,baseline){const sides=baseline?[baseline,now]:[now],columns=baseline?["Baseline","This run"]:["This run"],paths=pathRows(sides),measures=Object.entries(MEASURES).map(([name,cell])=>[name,sides.map(cell)]);return`<div class="compar\
ison">${paths.length>0?table("Tool path",columns,paths):""}${table("Measure",columns,measures)}</div>`}var MAX_TEXT_LENGTH=1e4,ABOUT_THE_ANSWER=/^must_(contain|not_contain|match)/,step=(who,html="")=>({who,html,failures:[]});function textHtml(text){const rest=text.length-MAX_TEXT_LENGTH,note=`<p class="muted">${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.B4)(rest)} more characters are in th\
e JSON report.</p>`;return`<div class="text">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)((0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.$Q)(text,MAX_TEXT_LENGTH))}</div>${rest>0?note:""}`}function callStep({name,args,result}){const given=args==null?"":textHtml((0,_chunk_SEB2IK73_js__WEBPACK_IMPORTED_MODULE_4__.e1)(args)),returned=result===void 0?"":`<div class="result">${textHtml(
(0,_chunk_SEB2IK73_js__WEBPACK_IMPORTED_MODULE_4__.e1)(result))}</div>`;return step("Tool",`<div class="call"><b>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(name)}</b>${given}${returned}</div>`)}function requestStep({service,method,path,body,status}){const line2=`${method} ${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.$Q)(path,1e3)} \xB7 ${status??"no answer"}`,sent=body==null?
"":textHtml((0,_chunk_SEB2IK73_js__WEBPACK_IMPORTED_MODULE_4__.e1)(body));return step("Service",`<div class="call"><b>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(service)}</b> ${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(line2)}${sent}</div>`)}function turnSteps({input,toolCalls,requests=[],output}){return{user:step("User",textHtml(input)),calls:toolCalls.map(callStep),requests:requests.
map(requestStep),answer:step("Agent",output===""?'<p class="muted">No answer.</p>':textHtml(output)),end:step("Check")}}function stepsOf({conversation,error,failures}){const turns=conversation.map(turnSteps),allCalls=turns.flatMap(({calls})=>calls),crash=error===null?void 0:step("Error",textHtml(error)),end=step("Check"),stepOf=({turn,call,assertion})=>{const own=turn===null?void 0:turns[turn];return call!==
null?(own?.calls??allCalls)[call]:ABOUT_THE_ANSWER.test(assertion)?(turn===null?turns.at(-1):own)?.answer:assertion.startsWith("must_not_error")?crash:own?.end};for(const failure of failures)(stepOf(failure)??end).failures.push(failure);return[...turns.flatMap(turn=>[turn.user,...turn.calls,...turn.requests,turn.answer,turn.end]),...crash?[crash]:[],end].filter(({html,failures:own})=>html!==""||own.
length>0)}function stepHtml({who,html,failures}){const notes=failures.map(failure=>{const spans=["\u2717 ",(0,_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__.aY)((0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.A9)(failure))," at ",{place:failure}];return`<div class="broken"><p>${spansHtml(spans)}</p>${textHtml(failure.message)}</div>`});return`<li${failures.length>0?' class="at-fault"':""}><spa\
n class="who">${who}</span><div>${html}${notes.join("")}</div></li>`}function trialHtml(trial,open){const{index,passed,tokens,steps,stderr}=trial,status=badge(passed?{label:"pass",tone:"good"}:{label:"fail",tone:"bad"}),facts=[trial.toolsKnown?(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Ou)(trial.toolsCalled):"tools not known",...steps===null?[]:[(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.
LS)(steps,"step")],...tokens===null?[]:[(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.LS)(tokens,"token")],(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.a3)(trial.latency),(0,_chunk_WSTQCF3P_js__WEBPACK_IMPORTED_MODULE_2__.Iq)(trial)],shown=stepsOf(trial);return stderr?.trim()&&shown.push(step("Stderr",(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.EC)(stderr.slice(-MAX_TEXT_LENGTH)))),
`<details class="trial"${open?" open":""}><summary><b>Trial ${index+1}</b> ${status} <span class="muted">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(facts.join(" \xB7 "))}</span></summary><ol class="steps">${shown.map(stepHtml).join("")}</ol></details>`}var GROUPS={all:"All",bad:"Failed",warn:"Not checked",drift:"With drift",quiet:"Known, skipped or quarantined",good:"Passed"};function summaryHtml(contract){
const name=`<span class="name">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(contract.name)}</span>`,rate=(0,_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_3__.$_)(contract)?`<span class="tally">${(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.N4)(contract)}</span>${intervalChart(contract)}`:"";return`<summary>${badge((0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.c2)(contract))} ${name}\
 ${rate}</summary>`}function bodyHtml(contract,drift){const{trials,baseline}=contract,checked=(0,_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_3__.$_)(contract),story=checked?[...(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.bX)(contract),...(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.ZY)(contract)]:(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.M0)(contract),findings=drift.length>0?
[(0,_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__.zx)(["Drift"],(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.kA)(drift))]:[],firstFailed=trials.find(({passed})=>!passed);return[blocksHtml([(0,_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__.n8)({place:contract}),...story,...findings]),checked&&trials.length>0?comparisonHtml((0,_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_3__.xu)((0,_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_3__.
Ms)(contract)),baseline):"",...trials.map(trial=>trialHtml(trial,trial===firstFailed))].join("")}var deferred=html=>`<noscript>${html}</noscript>`;function contractHtml(contract,drift,open){const{label,tone}=(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.c2)(contract),tools=new Set(contract.trials.flatMap(({toolsCalled})=>toolsCalled)),search=(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.
My)([contract.name,contract.file,label,...tools].join(" ")),body=`<div class="body">${bodyHtml(contract,drift)}</div>`;return`<details class="contract" data-groups="${`all ${tone}${drift.length>0?" drift":""}`}" data-search="${search}"${open?" open":""}>${summaryHtml(contract)}${open?body:deferred(body)}</details>`}var SCRIPT=`
const [search, show, count] = ['search', 'show', 'count'].map((id) => document.getElementById(id));
const fold = (text) => text.normalize('NFKC').toLowerCase();
const rows = [...document.querySelectorAll('.contract')].map((row) => ({
  row,
  text: fold(row.dataset.search),
  groups: row.dataset.groups.split(' '),
}));

function filter() {
  const words = fold(search.value).split(' ');
  let shown = 0;
  for (const { row, text, groups } of rows) {
    row.hidden = !(groups.includes(show.value) && words.every((word) => text.includes(word)));
    if (!row.hidden) shown++;
  }
  count.textContent = shown + ' of ' + rows.length + ' shown';
}

document.addEventListener('click', (event) => {
  const deferred = event.target.closest('.contract')?.querySelector('noscript');
  if (deferred) deferred.outerHTML = deferred.textContent;
});
search.addEventListener('input', filter);
show.addEventListener('change', filter);
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
document.querySelector('.controls').hidden = false;
filter();
`,STYLE=`
:root { color-scheme: light dark; --page: #fff; --panel: #f6f7f9; --rule: #d9dde3; --text: #1c2128;
  --quiet: #59626e; --good: #17753a; --bad: #c1202c; --warn: #8a5a00; --accent: #1a5fd0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #101318; --panel: #191e26; --rule: #333b47; --text: #e4e9f0;
    --quiet: #9ba6b4; --good: #56c877; --bad: #ff8580; --warn: #e3b24a; --accent: #7ab3ff; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 68rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: .2rem 0 .4rem; font-size: 1.45rem; line-height: 1.3; }
h2 { display: inline; font-size: 1.05rem; }
h3 { margin: 0; font-size: 1rem; }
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
main, #contracts { margin-top: 1.2rem; }
.item { margin: .5rem 0; padding: .6rem .9rem; border: 1px solid var(--rule); border-radius: 8px; }
.controls { display: flex; flex-wrap: wrap; gap: .6rem; align-items: center; margin: .5rem 0; }
input, select { padding: .35rem .6rem; border: 1px solid var(--quiet); border-radius: 6px;
  background: var(--page); color: inherit; font: inherit; }
input { flex: 1 1 14rem; }
.contract { border-top: 1px solid var(--rule); content-visibility: auto; contain-intrinsic-size: auto 2.5rem; }
.contract > summary { display: grid; grid-template-columns: .7rem 6.5rem 1fr 5.5rem 11rem; gap: .6rem;
  align-items: center; justify-items: start; padding: .5rem .8rem .5rem .4rem; }
.contract > summary::before { content: '\u25B8' / ''; color: var(--quiet); }
.contract[open] > summary::before { content: '\u25BE' / ''; }
.contract > summary::-webkit-details-marker { display: none; }
.contract > summary:hover { background: var(--panel); }
.name { font-weight: 600; }
.tally { justify-self: end; font-variant-numeric: tabular-nums; }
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
.trial { margin: .35rem 0; border: 1px solid var(--rule); border-radius: 8px; }
.trial > summary { padding: .3rem .7rem; }
.steps { margin: 0; padding: 0; list-style: none; }
.steps > li { display: grid; grid-template-columns: 4rem minmax(0, 1fr); padding: .35rem .7rem; border-top: 1px solid var(--rule); }
.who { font-size: .85rem; }
.text { white-space: pre-wrap; }
.result > .text::before { content: '\u2192 '; }
.at-fault { box-shadow: inset 3px 0 var(--bad); }
@media (max-width: 44rem) {
  .contract > summary { grid-template-columns: .7rem 6.5rem 1fr; }
  .tally { grid-column: 2; justify-self: start; }
  .body { padding-left: .4rem; }
  td { width: auto; white-space: normal; }
}
`,OPEN_FAILURES=3,MAX_OPEN_ITEMS=5,CONTROLS=`<div class="controls" hidden>
<input id="search" type="search" aria-label="Filter contracts" placeholder="Filter by name, file or tool (press /)">
<select id="show" aria-label="Show">${Object.entries(GROUPS).map(([value,text])=>`<option value="${value}">${text}</option>`).join("")}</select>
<span id="count" class="muted" role="status"></span></div>`;function contentPolicy(){const only=text=>`'sha256-${(0,node_crypto__WEBPACK_IMPORTED_MODULE_5__.hash)("sha256",text,"base64")}'`;return`default-src 'none'; style-src ${only(STYLE)}; script-src ${only(SCRIPT)}; base-uri 'none'; form-action 'none'`}function itemHtml(item){const title=spansHtml(item.place?[item.title," ",{place:item.place}]:
[item.title]);return`<div class="item"><h3>${badge(item)} ${title}</h3>${blocksHtml(item.blocks)}</div>`}function sectionHtml({heading,minor,items},folded){const open=minor||folded||items.length>MAX_OPEN_ITEMS?"":" open",summary=`<summary><h2>${heading} (${(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.B4)(items.length)})</h2></summary>`;return`<details class="section"${open}>${summary}${items.
map(itemHtml).join("")}</details>`}function contractsHtml({contracts,drift}){const findings=new Map((0,_chunk_EAYGNFCN_js__WEBPACK_IMPORTED_MODULE_8__.zX)(drift,({contract})=>contract??"").map(same=>[same[0].contract,same])),failed=(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Jr)(contracts),others=["warn","good","quiet"].flatMap(tone=>(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Js)(contracts,
tone)),opened=Math.min(failed.length,OPEN_FAILURES);return[...failed,...others].map((contract,at)=>contractHtml(contract,findings.get(contract.name)??[],at<opened)).join(`
`)}function renderHtml(report){const{run}=report,started=`${run.startedAt.slice(0,16).replace("T"," ")} UTC`,facts=[`agent-spec ${run.version}`,run.spec,run.agent,`${run.mode} mode`,started],hasFailures=(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Jr)(report.contracts).length>0,changed=(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.fl)(report,1/0).map(section=>sectionHtml(section,!1)),sections=[
...(changed.length>0?(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.zl)(report):[]).map(each=>sectionHtml(each,!1)),...changed,...(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.sM)(report).map(section=>sectionHtml(section,hasFailures))];return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(`${(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Pl)(report)} \xB7 ${run.spec}`)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<p class="muted">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)([...facts,(0,_chunk_2K2IPMXH_js__WEBPACK_IMPORTED_MODULE_7__.a3)(run.durationMs)].join(" \xB7 "))}</p>
<h1 class="${(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.FO)(report)}">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)((0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Pl)(report))}</h1>
${blocksHtml([(0,_chunk_GI4A3T6C_js__WEBPACK_IMPORTED_MODULE_6__.n8)((0,_chunk_WSTQCF3P_js__WEBPACK_IMPORTED_MODULE_2__.xU)(report)),...(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.Cc)(report),...(0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.fO)(report)])}
<div class="muted">${blocksHtml((0,_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_1__.V6)(report))}</div>
</header>
<main>
${sections.join(`
`)}
<section id="contracts">
<h2>Contracts</h2>
<p class="muted">The dot is the pass rate, the band its 95% interval, and the tick the rate needed.</p>
${CONTROLS}
${contractsHtml(report)}
</section>
</main>
<script>${SCRIPT}<\/script>
</body>
</html>
`}}),48758:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{EC:()=>preformatted,My:()=>escapeMarkup,bZ:()=>hunkMarkup});var _chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(34549),ENTITIES={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;"};function escapeMarkup(text){return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__.
g$)(text).replace(/[&<>"]/g,character=>ENTITIES[character]??character)}function preformatted(text){return`<pre>${escapeMarkup(text)}</pre>`}function hunkMarkup({before,removed,added,after}){const side=(tag,change)=>escapeMarkup(before)+(change&&`<${tag}><b>${escapeMarkup(change)}</b></${tag}>`)+escapeMarkup(after);return`<pre>was: ${side("del",removed)}
now: ${side("ins",added)}</pre>`}}),53607:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{renderHtml:()=>_chunk_NSI3CUEE_js__WEBPACK_IMPORTED_MODULE_0__.K});var _chunk_NSI3CUEE_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(7750),_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
48758),_chunk_NI3KYW3N_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(75441),_chunk_WSTQCF3P_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(11968),_chunk_KTREF3GR_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(48087),_chunk_KODZ47UM_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(18120),_chunk_6GWCGD5H_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(30004),_chunk_NICVIZAW_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(
53384),_chunk_SKYQ7ZAI_js__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(55168),_chunk_H2COXQJ7_js__WEBPACK_IMPORTED_MODULE_9__=__webpack_require__(77931),_chunk_VKVNFWGI_js__WEBPACK_IMPORTED_MODULE_10__=__webpack_require__(20731),_chunk_YPHV5MOQ_js__WEBPACK_IMPORTED_MODULE_11__=__webpack_require__(25578),_chunk_QCFK4WZF_js__WEBPACK_IMPORTED_MODULE_12__=__webpack_require__(9801),_chunk_6ZTLVQMJ_js__WEBPACK_IMPORTED_MODULE_13__=__webpack_require__(
3477),_chunk_SEB2IK73_js__WEBPACK_IMPORTED_MODULE_14__=__webpack_require__(15029)})};
