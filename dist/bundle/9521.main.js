"use strict";exports.id=9521,exports.ids=[9521],exports.modules={14059:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{Y:()=>STYLE,fk:()=>spansHtml,g_:()=>blocksHtml,qS:()=>badge,uM:()=>linkTo,z0:()=>wrappable,zS:()=>pageHtml});var _chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(48758),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
408),node_crypto__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(77598);function spansHtml(spans){return spans.map(span=>typeof span=="string"?(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(span):"code"in span?`<code>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(span.code)}</code>`:`<span class="place">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)((0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_1__.
Z9)(span.place))}</span>`).join("")}function blockHtml(block){switch(block.kind){case"line":return`<p>${spansHtml(block.spans)}</p>`;case"point":return`<div class="point"><p>${spansHtml(block.spans)}</p>${blocksHtml(block.blocks)}</div>`;case"excerpt":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.EC)(block.text);case"diff":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.bZ)(block.
hunk)}}function blocksHtml(blocks){return blocks.map(blockHtml).join("")}function linkTo(state,html){return`<a href="#${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(String(new URLSearchParams(state)))}">${html}</a>`}function wrappable(html){return html.replace(/(?<=,)(?=&quot;|\{)|(?<=&quot;:)(?! )/g,"<wbr>")}function badge({label,tone}){return`<span class="badge ${tone}">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.
My)(label)}</span>`}function pageHtml(parts){const{title,style,script,body}=parts,only=text=>`'sha256-${(0,node_crypto__WEBPACK_IMPORTED_MODULE_2__.hash)("sha256",text,"base64")}'`;return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${`default-src 'none'; style-src ${only(style)}; script-src ${only(script)}; base-uri 'none'; form-action 'none'`}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__.My)(title)}</title>
<style>${style}</style>
</head>
<body>
${body}
<script>${script}<\/script>
</body>
</html>
`}var STYLE=`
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
.contract > summary::before { content: '\u25B8' / ''; color: var(--quiet); }
.contract[open] > summary::before { content: '\u25BE' / ''; }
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
.result > .text::before { content: '\u2192 '; }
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
`}),59521:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{K:()=>renderHtml});var _chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(14059),_chunk_TY6OFSF6_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(15692),_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(48758),_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
50778),_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(34852),_chunk_VM7CZT7P_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(61601),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_11__=__webpack_require__(408),_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(39871),_chunk_BADRXJUA_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(38452),_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_10__=__webpack_require__(
75525),_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(38549),_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__=__webpack_require__(52054),WHO={system:"System",user:"User",assistant:"Agent",calls:"Tool",result:"Result",tool:"Result",refusal:"Refusal",error:"Error",request:"Request"};function marked(was,now){const hunks=(0,_chunk_BADRXJUA_js__WEBPACK_IMPORTED_MODULE_7__.Zv)(was??"",
now??""),side=(text,tag,key)=>{if(text===null)return'<p class="muted">No such step.</p>';const parts=hunks.map(hunk=>(hunk[key]&&`<${tag}>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(hunk[key])}</${tag}>`)+(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(hunk.after));return`<div class="text">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(hunks[0]?.before??text)}${parts.
join("")}</div>`};return[side(was,"del","removed"),side(now,"ins","added")]}function rowHtml({kind,was,now,differs},isFirst){const who=`<span class="who">${WHO[kind]}</span>`,font=kind==="calls"||kind==="result"?" call":"";if(!differs)return`<li>${who}<div class="both text${font}">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(now??"")}</div></li>`;const[left,right]=marked(was,now);return`${isFirst?
'<li class="first"><span class="first-mark">The first step that differs</span>':"<li>"}${who}<div class="was${font}">${left}</div><div class="now${font}">${right}</div></li>`}function beforeAfterHtml(diff){const first=diff.steps.findIndex(({differs})=>differs);return`<h4>Before and after</h4><p class="muted">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)((0,_chunk_TY6OFSF6_js__WEBPACK_IMPORTED_MODULE_1__.
l)(diff))}</p><ol class="steps pair"><li class="sides"><span></span><span>Accepted</span><span>This run</span></li>${diff.steps.map((step2,at)=>(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.z0)(rowHtml(step2,at===first))).join("")}</ol>`}var along=rate=>`${(rate*100).toFixed(1)}%`;function intervalChart(contract){const{passRate,gate}=contract,[low,high]=contract.interval,label=`pass rate ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.
l9)(passRate)}, interval ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.l9)(low)} to ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.l9)(high)}, ${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.WS)(gate.passRate)} needed`;return`<svg class="interval ${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.c2)(contract).tone}" role="img"><title>${label}</title><rect class="track" y="9" w\
idth="100%" height="2"/><rect class="band" x="${along(low)}" y="5" width="${along(high-low)}" height="10" rx="3"/><rect class="needed" x="${along(gate.passRate)}" y="1" width="2" height="18"/><circle cx="${along(passRate)}" cy="10" r="5"/></svg>`}function shareBar(count,total){return`<svg class="share" aria-hidden="true">${`<rect class="track" width="100%" height="8" rx="2"/><rect width="${along(count/
total)}" height="8" rx="2"/>`}</svg> ${count} of ${total}`}var UNKNOWN="not known",MEASURES={"Trials passed":({passes,trials})=>shareBar(passes,trials),"Trials with an error":({errors,trials})=>shareBar(errors,trials),"Mean tokens":({meanTokens})=>meanTokens===null?UNKNOWN:(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.B4)(meanTokens),"Mean steps":({meanSteps})=>meanSteps===null?UNKNOWN:meanSteps.
toFixed(1),"Mean time":({meanLatency})=>(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.a3)(meanLatency)};function table(corner,columns,rows){const head=[corner,...columns].map(text=>`<th scope="col">${text}</th>`).join(""),body=rows.map(([name,cells])=>{const data=cells.map(cell=>`<td>${cell}</td>`).join("");return`<tr><th scope="row">${name}</th>${data}</tr>`});return`<table><thead><tr>${head}\
</tr></thead><tbody>${body.join("")}</tbody></table>`}function pathRows(sides){const keyOf=({tools})=>JSON.stringify(tools),all=sides.toReversed().flatMap(({paths})=>paths);return(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_10__.$z)(all,keyOf).map(same=>[`<code>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Ou)(same[0].tools))}</code>`,
sides.map(({paths,trials})=>{const count=same.findLast(path=>paths.includes(path))?.count??0;return paths.length===0?UNKNOWN:shareBar(count,trials)})])}function comparisonHtml(now,baseline){const sides=baseline?[baseline,now]:[now],columns=baseline?["Baseline","This run"]:["This run"],paths=pathRows(sides),measures=Object.entries(MEASURES).map(([name,cell])=>[name,sides.map(cell)]);return`<div cla\
ss="comparison">${paths.length>0?table("Tool path",columns,paths):""}${table("Measure",columns,measures)}</div>`}var MAX_TEXT_LENGTH=1e4,ABOUT_THE_ANSWER=/^must_(contain|not_contain|match)/,step=(who,html="")=>({who,html,failures:[]});function textHtml(text){const rest=text.length-MAX_TEXT_LENGTH,note=`<p class="muted">${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.B4)(rest)} more characters\
 are in the JSON report.</p>`;return`<div class="text">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)((0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.$Q)(text,MAX_TEXT_LENGTH))}</div>${rest>0?note:""}`}function heldIn({error,passed,failures},all){if(error!==null&&!passed)return[];const isListed=text=>all.some(({assertion})=>assertion===text),breaks=(failure,{assertion,file,line:line2,
turn})=>failure.file===file&&failure.line===line2&&(turn===null||failure.turn===turn)&&(failure.assertion===assertion||!isListed(failure.assertion));return all.filter(one=>!failures.some(failure=>breaks(failure,one)))}function assertionHtml(mark,one){return(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.fk)([`${mark} `,(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_11__.aY)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.
A9)(one))," at ",{place:one}])}function checkStep(held,turn){const own=held.filter(one=>one.turn===turn);return step("Check",own.map(one=>`<p class="held">${assertionHtml("\u2713",one)}</p>`).join(""))}function callStep({name,args,result}){const given=args==null?"":textHtml((0,_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_8__.e1)(args)),returned=result===void 0?"":`<div class="result">${textHtml((0,_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_8__.
e1)(result))}</div>`;return step("Tool",`<div class="call"><b>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(name)}</b>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.z0)(given+returned)}</div>`)}function requestStep({service,method,path,body,status}){const line2=`${method} ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.$Q)(path,1e3)} \xB7 ${status??"no answer"}`,sent=body==null?
"":textHtml((0,_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_8__.e1)(body));return step("Service",`<div class="call"><b>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(service)}</b> ${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(line2)}${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.z0)(sent)}</div>`)}function turnSteps({input,toolCalls,requests=[],output},end){return{user:step(
"User",textHtml(input)),calls:toolCalls.map(callStep),requests:requests.map(requestStep),answer:step("Agent",output===""?'<p class="muted">No answer.</p>':textHtml(output)),end}}function stepsHtml(trial,assertions){const{conversation,ending,error,failures,stderr}=trial,held=heldIn(trial,assertions),turns=conversation.map((turn,at)=>turnSteps(turn,checkStep(held,at))),allCalls=turns.flatMap(({calls})=>calls),
crash=error===null?void 0:step("Error",textHtml(error)),end=checkStep(held,null),stepOf=({turn,call,assertion})=>{const own=turn===null?void 0:turns[turn];return call!==null?(own?.calls??allCalls)[call]:ABOUT_THE_ANSWER.test(assertion)?(turn===null?turns.at(-1):own)?.answer:assertion.startsWith("must_not_error")?crash:own?.end};for(const failure of failures)(stepOf(failure)??end).failures.push(failure);
const part=(label,steps)=>{const shown=steps.filter(({html,failures:own})=>html!==""||own.length>0);return(turns.length>1&&shown.length>0?`<li class="turn">${label}</li>`:"")+shown.map(stepHtml).join("")},why=ending?[step("End",textHtml(`It ended as ${(0,_chunk_VM7CZT7P_js__WEBPACK_IMPORTED_MODULE_5__.pG)(ending)}`))]:[],printed=stderr?.trim()?[step("Stderr",(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.
EC)(stderr.slice(-MAX_TEXT_LENGTH)))]:[];return[...turns.map((turn,at)=>part(`Turn ${at+1}`,[turn.user,...turn.calls,...turn.requests,turn.answer,turn.end])),part("The whole conversation",[...crash?[crash]:[],...why,end,...printed])].join("")}function stepHtml({who,html,failures}){const notes=failures.map(failure=>`<div class="broken"><p>${assertionHtml("\u2717",failure)}</p>${textHtml(failure.message)}\
</div>`);return`<li${failures.length>0?' class="at-fault"':""}><span class="who">${who}</span><div>${html}${notes.join("")}</div></li>`}function trialHtml(trial,{id,assertions=[]},open){const{index,passed,tokens,steps}=trial,status=(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.qS)(passed?{label:"pass",tone:"good"}:{label:"fail",tone:"bad"}),facts=[trial.toolsKnown?(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.
Ou)(trial.toolsCalled):"tools not known",...steps===null?[]:[(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.LS)(steps,"step")],...tokens===null?[]:[(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.LS)(tokens,"token")],(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.a3)(trial.latency),(0,_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_4__.Iq)(trial)],link=(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.
uM)({contract:id,trial:String(index+1)},"Link to this trial");return`<details class="trial" data-trial="${index+1}"${open?" open":""}><summary><b>Trial ${index+1}</b> ${status} <span class="muted">${facts.map(fact=>`<span class="fact">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(fact)}</span>`).join(" \xB7 ")}</span></summary><ol class="steps">${stepsHtml(trial,assertions)}</ol><p clas\
s="link">${link}</p></details>`}function summaryHtml(contract,drift){const name=`<span class="name">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(contract.name)}</span>`,rate=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__.$_)(contract)?`<span class="tally">${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.N4)(contract)}</span>${intervalChart(contract)}`:"";return`<summary>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.
qS)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.c2)(contract))} <span>${name} ${drift?(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.qS)(drift):""}</span> ${rate}</summary>`}function bodyHtml(contract,drift){const{trials,baseline}=contract,checked=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__.$_)(contract),story=checked?[...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.bX)(contract),
...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.ZY)(contract)]:(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.M0)(contract),findings=drift.length>0?`<h4>Drift</h4>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.g_)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.kA)(drift))}`:"",firstFailed=trials.find(({passed})=>!passed);return[(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.
g_)([(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_11__.n8)({place:contract}),...story]),contract.diff?beforeAfterHtml(contract.diff):"",findings,checked&&trials.length>0?comparisonHtml((0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__.xu)((0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__.Ms)(contract)),baseline):"",...trials.map(trial=>trialHtml(trial,contract,trial===firstFailed))].join("")}function contractHtml(contract,{
drift,gravest,open}){const{tone}=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.c2)(contract),groups=`all ${tone}${drift.length>0?" drift":""}`,words=[contract.verdict,...tone==="bad"?["failed","failing"]:[],...drift.map(it=>`${it.severity} drift ${it.kind} ${it.contract===null?"":it.message}`)];return`<details class="contract" data-id="${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(
contract.id)}" data-groups="${groups}" data-words="${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)(words.join(" "))}"${open?" open":""}>${summaryHtml(contract,gravest)}<div class="body">${bodyHtml(contract,drift)}</div></details>`}var OPEN_FAILURES=3,GROUPS=[["all","All"],["bad","Failed"],["warn","Not checked"],["drift","With drift"],["quiet","Known, skipped or quarantined"],["good","Pass\
ed"]];function contractsHtml(report){const{contracts}=report,findings=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.eE)(report),options=GROUPS.map(([group,text])=>{const{length}=group==="all"||group==="drift"?contracts.filter(({name})=>group==="all"||findings.has(name)):(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Js)(contracts,group);return`<option value="${group}">${text} (${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.
B4)(length)})</option>`}),failed=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Jr)(contracts),isGrave=({name})=>+(findings.get(name)?.[0]?.severity==="high"),others=["warn","good","quiet"].flatMap(tone=>(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Js)(contracts,tone).sort((a,b)=>isGrave(b)-isGrave(a))),rows=[...failed,...others].map((contract,at)=>{const drift=findings.get(contract.name)??
[],gravest=drift[0]&&(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.wM)(drift[0],report);return contractHtml(contract,{drift,gravest,open:at<Math.min(failed.length,OPEN_FAILURES)})});return`<section id="contracts">
<h2>Contracts</h2>
<p class="muted">The dot is the pass rate, the band its 95% interval, and the tick the rate needed.</p>
<div class="controls" hidden>
<input id="search" type="search" autocomplete="off" aria-label="Filter contracts" placeholder="Filter by name, verdict, assertion or any text (press /)">
<select id="show" autocomplete="off" aria-label="Show">${options.join("")}</select>
<span id="count" class="muted" role="status"></span></div>
${rows.join(`
`)}
</section>`}var MOST_FAILURES=4,MOST_ITEMS=3;function itemHtml(item){const title=(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.fk)(item.place?[item.title," ",{place:item.place}]:[item.title]);return`<div class="item"><h3>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.qS)(item)} ${title}</h3>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.g_)(item.blocks)}</div>`}function frame(heading,contracts,open,body){
const count=contracts>0?` (${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.LS)(contracts,"contract")})`:"";return`<details class="section"${open?" open":""}><summary><h2>${heading}${count}</h2></summary>${body}</details>`}function sectionHtml({heading,minor,items},open,contracts=new Set(items.flatMap(({names=[]})=>names)).size){const cards=items.map(itemHtml),rest=cards.splice(MOST_ITEMS),more=rest.
length>0?`<details><summary>Show the rest</summary>${rest.join("")}</details>`:"";return frame(heading,contracts,open&&!minor,cards.join("")+more)}function failureHtml(contract){const failure=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.xG)(contract)[0]?.[0].failure,name=(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.uM)({contract:contract.id},(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.
My)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.EU)(contract.name))),rate=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_6__.$_)(contract)?`<span class="fact muted">${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.N4)(contract)} passed</span>`:"",why=failure?(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.fk)([(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_11__.aY)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.
A9)(failure))]):"";return`<li>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.qS)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.c2)(contract))} ${name} ${rate} ${why}</li>`}function failuresHtml(failed){const rows=failed.slice(0,MOST_FAILURES).map(failureHtml);return failed.length>rows.length&&rows.push(`<li>${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.uM)({show:"bad"},`and ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.
B4)(failed.length-rows.length)} more`)}</li>`),frame("Failed",failed.length,!0,`<ul class="failed">${rows.join("")}</ul>`)}function overviewHtml(report){const failed=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Jr)(report.contracts),calm=failed.length===0,general=(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.sM)({...report,drift:[]}),isGrave=({items})=>items.some(({tone})=>tone==="bad"),
drift={heading:"Drift from the baseline",minor:report.drift.every(({severity})=>severity==="low"),items:(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.rq)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.ms)(report))};return[...calm?[]:[failuresHtml(failed)],...[...general.filter(isGrave),...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Wg)(report),...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.
fl)(report,1/0)].map(section=>sectionHtml(section,!0)),...drift.items.length>0?[sectionHtml(drift,calm||(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.ad)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.qk)(report)),(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.eE)(report).size)]:[],...general.filter(section=>!isGrave(section)).map(section=>sectionHtml(section,calm))].join(`
`)}var SCRIPT=`
const [search, show, count] = ['search', 'show', 'count'].map((id) => document.getElementById(id));
const rows = [...document.querySelectorAll('.contract')];
const fold = (text) => text.normalize('NFKC').toLowerCase();

// The page's own words, such as "Trials passed", are in every row, and are left out.
const SEARCHED = '.name, :scope > summary .badge, .place, code, .text, .call b';
const texts = new Map();
function textOf(row) {
  if (!texts.has(row)) {
    const parts = [...row.querySelectorAll(SEARCHED)].map((part) => part.textContent);
    texts.set(row, fold([row.dataset.words, ...new Set(parts)].join('\\n')));
  }
  return texts.get(row);
}

// A place is meant whole: line 1 is not line 14.
const holds = (text, word) =>
  /\\D:\\d+$/.test(word) ? text.split(word).slice(1).some((rest) => !/^\\d/.test(rest)) : text.includes(word);

function filter() {
  // As a phrase where any contract holds it, or "order 12" would find every 12.
  const phrase = fold(search.value).trim();
  const isFound = phrase && rows.some((row) => holds(textOf(row), phrase));
  const words = isFound ? [phrase] : phrase.split(' ').filter(Boolean);
  let shown = 0;
  for (const row of rows) {
    const inGroup = row.dataset.groups.split(' ').includes(show.value);
    row.hidden = !(inGroup && words.every((word) => holds(textOf(row), word)));
    if (!row.hidden) shown++;
  }
  count.textContent = shown + ' of ' + rows.length + ' shown';
}

function remember(method, opened) {
  const state = { q: search.value, show: show.value === 'all' ? '' : show.value, ...opened };
  history[method](null, '', '#' + new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
}

// Back undoes a whole search, not one letter of it.
let typing = false;

function follow() {
  const state = new URLSearchParams(location.hash.slice(1));
  typing = false;
  search.value = state.get('q') ?? '';
  show.value = state.get('show');
  if (!show.value) show.value = 'all';
  filter();
  const row = rows.find((each) => each.dataset.id === state.get('contract'));
  const trial = [...(row?.querySelectorAll('.trial') ?? [])].find((each) => each.dataset.trial === state.get('trial'));
  for (const each of [row, trial]) if (each) each.open = true;
  const isFiltered = search.value || show.value !== 'all';
  (trial ?? row ?? (isFiltered ? document.getElementById('contracts') : null))?.scrollIntoView();
}

search.addEventListener('input', () => {
  filter();
  remember(typing ? 'replaceState' : 'pushState');
  typing = true;
});
search.addEventListener('blur', () => (typing = false));
show.addEventListener('change', () => {
  filter();
  remember('pushState');
});
document.addEventListener('click', (event) => {
  if (event.target.closest('a')?.hash === location.hash) follow();
  const toggled = event.target.closest('.contract summary')?.parentElement;
  if (!toggled) return;
  // The click has not yet opened or closed it.
  const row = toggled.closest('.contract');
  const contract = toggled === row && row.open ? '' : row.dataset.id;
  remember('replaceState', { contract, trial: toggled.open ? '' : toggled.dataset.trial });
});
document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
addEventListener('hashchange', follow);
document.querySelector('.controls').hidden = false;
follow();
`;function renderHtml(report){const{run}=report,started=`${run.startedAt.slice(0,16).replace("T"," ")} UTC`,facts=[`agent-spec ${run.version}`,run.spec,run.agent,`${run.mode} mode`,started],body=`<header>
<p class="muted">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)([...facts,(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_9__.a3)(run.durationMs)].join(" \xB7 "))}</p>
<h1 class="${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.FO)(report)}">${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_2__.My)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Pl)(report))}</h1>
${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.g_)([(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_11__.n8)((0,_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_4__.xU)(report)),...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Cc)(report),...(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.fO)(report)])}
</header>
<main>
${overviewHtml(report)}
<div class="muted evidence">${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.g_)((0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.V6)(report))}</div>
${contractsHtml(report)}
</main>`,title=`${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_3__.Pl)(report)} \xB7 ${run.spec}`;return(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.zS)({title,style:_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_0__.Y,script:SCRIPT,body})}}),15692:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{D:()=>beforeAndAfter,l:()=>describeDiff});
var _chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(50778),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(408),_chunk_BADRXJUA_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(38452),_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(75525),_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(52054),MOST_SHOWN=3,LONGEST_ANSWER=800;
function answerOf({steps}){const answers=steps.filter(({kind,differs})=>differs&&["assistant","refusal"].includes(kind));return answers.findLast(({was,now})=>was!==null&&now!==null)??answers.at(-1)}function answerBlocks({was,now}){const[shared]=(0,_chunk_BADRXJUA_js__WEBPACK_IMPORTED_MODULE_1__.il)(was??"",now??""),from=shared>LONGEST_ANSWER/2?shared-LONGEST_ANSWER/4:0,side=(label,text)=>text===null?
[(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_2__.n8)(`${label}: no answer at this step.`)]:[(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_2__.n8)(`${label}:`),{kind:"excerpt",text:(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_3__.$Q)(from>0?`\u2026${text.slice(from)}`:text,LONGEST_ANSWER)}];return[...side("Before",was),...side("After",now)]}function beforeAndAfter({contracts}){const moved=contracts.
flatMap(contract=>{const{diff}=contract,answer=diff&&diff.moved>0&&answerOf(diff);return answer?[{contract,by:diff.moved,answer}]:[]}).sort((a,b)=>b.by-a.by),items=(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_4__.$z)(moved,({answer})=>JSON.stringify(answer)).slice(0,MOST_SHOWN).map(([first,...alike])=>(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_0__.bH)([first.contract,...alike.map(({contract})=>contract)],
{label:"answer moved",tone:"quiet"},answerBlocks(first.answer)));return items.length>0?[{heading:"Before and after: the answers that moved most",minor:!0,items}]:[]}function describeDiff({trial,acceptedTrial,omitted}){const rest=omitted?` Steps left out for room: ${omitted}.`:"";return`Trial ${trial+1}, beside accepted trial ${acceptedTrial+1}, the one most like it.${rest}`}}),48758:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{
__webpack_require__.d(__webpack_exports__,{EC:()=>preformatted,My:()=>escapeMarkup,bZ:()=>hunkMarkup});var _chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(34549),ENTITIES={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;"};function escapeMarkup(text){return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__.g$)(text).replace(/[&<>"]/g,character=>ENTITIES[character]??character)}function preformatted(text){
return`<pre>${escapeMarkup(text)}</pre>`}function hunkMarkup({before,removed,added,after}){const side=(tag,change)=>escapeMarkup(before)+(change&&`<${tag}><b>${escapeMarkup(change)}</b></${tag}>`)+escapeMarkup(after);return`<pre>was: ${side("del",removed)}
now: ${side("ins",added)}</pre>`}})};
