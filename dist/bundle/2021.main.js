"use strict";exports.id=2021,exports.ids=[2021],exports.modules={14059:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{Y:()=>STYLE,fk:()=>spansHtml,g_:()=>blocksHtml,qS:()=>badge,uM:()=>linkTo,z0:()=>wrappable,zS:()=>pageHtml});var _chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(48758),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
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
`}),48758:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{EC:()=>preformatted,My:()=>escapeMarkup,bZ:()=>hunkMarkup});var _chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(34549),ENTITIES={"&":"&amp;","<":"&lt;",">":"&gt;",'"':"&quot;"};function escapeMarkup(text){return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_0__.
g$)(text).replace(/[&<>"]/g,character=>ENTITIES[character]??character)}function preformatted(text){return`<pre>${escapeMarkup(text)}</pre>`}function hunkMarkup({before,removed,added,after}){const side=(tag,change)=>escapeMarkup(before)+(change&&`<${tag}><b>${escapeMarkup(change)}</b></${tag}>`)+escapeMarkup(after);return`<pre>was: ${side("del",removed)}
now: ${side("ins",added)}</pre>`}}),68980:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{Bo:()=>placeMarkdown,D9:()=>markdownCode,Es:()=>blocksMarkdown,OV:()=>shellBlock,iQ:()=>markdownLink,p7:()=>markdownText});var _chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(27861),_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(
48758),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(408),_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(34549),WORD=/[!-_a-{}~]+|[`|]/g,LIVE_ON_GITHUB=/[@$]|#\d|gh-\d|\/\/|www\.|:[\w+-]+:/i,ENTITIES={"`":"&#96;","|":"&#124;"};function escapeWord(word){return LIVE_ON_GITHUB.test(word)?`\`${word}\``:ENTITIES[word]??word.replace(/[\\*_[\]<>~&!#]/g,"\\$&")}function markdownText(text){
return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_2__.TN)(text).replace(WORD,escapeWord).replace(/^( ?)([-+=:])/,"$1\\$2").replace(/^( ?\d+)([.)])/,"$1\\$2")}function markdownCode(text){return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_2__.TN)(text).split("`").map(piece=>piece&&`\`${piece}\``).join(ENTITIES["`"])}function markdownLink(label,url){const target=url.replace(/[\s()<>\\|`]/g,character=>Buffer.
from(character).toString("hex").replace(/../g,"%$&"));return`[${label}](${target})`}function shellBlock(lines){const text=(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_2__.g$)(lines.join(`
`)),longest=(text.match(/`+/g)??[]).reduce((most,run)=>Math.max(most,run.length),2),fence="`".repeat(longest+1);return`${fence}sh
${text}
${fence}`}function placeMarkdown({file,line},fileUrl){const label=markdownCode((0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_3__.Z9)({file,line}));return fileUrl?markdownLink(label,fileUrl({file,line})):label}function spansMarkdown(spans,fileUrl){return spans.map(span=>typeof span=="string"?markdownText(span):"code"in span?markdownCode(span.code):placeMarkdown(span.place,fileUrl)).join("").trim()}
function blockMarkdown(block,fileUrl){switch(block.kind){case"line":return spansMarkdown(block.spans,fileUrl);case"point":{const body=blocksMarkdown([{...block,kind:"line"},...block.blocks],fileUrl);return`- ${(0,_chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_0__.pZ)(body.split(`
`)).join(`
`).trimStart()}`}case"excerpt":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_1__.EC)(block.text);case"diff":return(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_1__.bZ)(block.hunk)}}function separator(previous,next){return previous?previous.kind!==next.kind?`

`:next.kind==="line"?"<br>":`
`:""}function blocksMarkdown(blocks,fileUrl){return blocks.map((block,at)=>separator(blocks[at-1],block)+blockMarkdown(block,fileUrl)).join("")}}),52021:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.r(__webpack_exports__),__webpack_require__.d(__webpack_exports__,{runCompare:()=>runCompare});var _chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(
68980),_chunk_5FYHQDTY_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(30455),_chunk_5ZLG64KA_js__WEBPACK_IMPORTED_MODULE_78__=__webpack_require__(55767),_chunk_3DIQZYBM_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(52290),_chunk_HBR2CR6I_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(88845),_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(17647),_chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(
27861),_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(14059),_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(48758),_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(50778),_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_9__=__webpack_require__(34852),_chunk_VM7CZT7P_js__WEBPACK_IMPORTED_MODULE_10__=__webpack_require__(61601),_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__=__webpack_require__(
408),_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_79__=__webpack_require__(34549),_chunk_QRYDUGIR_js__WEBPACK_IMPORTED_MODULE_11__=__webpack_require__(54682),_chunk_OLETJQBY_js__WEBPACK_IMPORTED_MODULE_12__=__webpack_require__(40865),_chunk_7T7TI2BW_js__WEBPACK_IMPORTED_MODULE_13__=__webpack_require__(15691),_chunk_3TR66ZD6_js__WEBPACK_IMPORTED_MODULE_14__=__webpack_require__(71990),_chunk_RI5LN7KO_js__WEBPACK_IMPORTED_MODULE_15__=__webpack_require__(
29086),_chunk_J2FEYL2R_js__WEBPACK_IMPORTED_MODULE_16__=__webpack_require__(27527),_chunk_2VXYXKI7_js__WEBPACK_IMPORTED_MODULE_17__=__webpack_require__(53009),_chunk_Y4GMDJAD_js__WEBPACK_IMPORTED_MODULE_18__=__webpack_require__(18973),_chunk_PYHG7OVU_js__WEBPACK_IMPORTED_MODULE_19__=__webpack_require__(16054),_chunk_YMY63GHD_js__WEBPACK_IMPORTED_MODULE_20__=__webpack_require__(50664),_chunk_AP7M5TTE_js__WEBPACK_IMPORTED_MODULE_21__=__webpack_require__(
58887),_chunk_WEBKAWGV_js__WEBPACK_IMPORTED_MODULE_22__=__webpack_require__(55237),_chunk_QASYPPQM_js__WEBPACK_IMPORTED_MODULE_23__=__webpack_require__(42539),_chunk_KEBOSUGN_js__WEBPACK_IMPORTED_MODULE_24__=__webpack_require__(24937),_chunk_33YQFBTJ_js__WEBPACK_IMPORTED_MODULE_25__=__webpack_require__(21665),_chunk_VILQJAOU_js__WEBPACK_IMPORTED_MODULE_26__=__webpack_require__(52736),_chunk_NL5KAJKI_js__WEBPACK_IMPORTED_MODULE_27__=__webpack_require__(
82782),_chunk_THPBFZHW_js__WEBPACK_IMPORTED_MODULE_28__=__webpack_require__(45256),_chunk_N6P6B55Z_js__WEBPACK_IMPORTED_MODULE_29__=__webpack_require__(52031),_chunk_VARTN355_js__WEBPACK_IMPORTED_MODULE_30__=__webpack_require__(12225),_chunk_5AIGE4DA_js__WEBPACK_IMPORTED_MODULE_31__=__webpack_require__(60835),_chunk_S64XZTP5_js__WEBPACK_IMPORTED_MODULE_32__=__webpack_require__(96479),_chunk_LTAT5GXN_js__WEBPACK_IMPORTED_MODULE_33__=__webpack_require__(
1008),_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__=__webpack_require__(39871),_chunk_5GJNECRE_js__WEBPACK_IMPORTED_MODULE_35__=__webpack_require__(6534),_chunk_V3R3T2WA_js__WEBPACK_IMPORTED_MODULE_36__=__webpack_require__(14973),_chunk_2VGD6CS6_js__WEBPACK_IMPORTED_MODULE_37__=__webpack_require__(27338),_chunk_NL4JQXKI_js__WEBPACK_IMPORTED_MODULE_38__=__webpack_require__(51430),_chunk_4LULF3SA_js__WEBPACK_IMPORTED_MODULE_39__=__webpack_require__(
88721),_chunk_S336R76U_js__WEBPACK_IMPORTED_MODULE_40__=__webpack_require__(85274),_chunk_DAFF5STE_js__WEBPACK_IMPORTED_MODULE_41__=__webpack_require__(46603),_chunk_U76HML4S_js__WEBPACK_IMPORTED_MODULE_42__=__webpack_require__(71369),_chunk_5SKJYSEE_js__WEBPACK_IMPORTED_MODULE_43__=__webpack_require__(6148),_chunk_J2UBI3O5_js__WEBPACK_IMPORTED_MODULE_44__=__webpack_require__(43788),_chunk_6GSBHYYO_js__WEBPACK_IMPORTED_MODULE_45__=__webpack_require__(
5154),_chunk_MYKS2J3D_js__WEBPACK_IMPORTED_MODULE_46__=__webpack_require__(42264),_chunk_MRGIILPS_js__WEBPACK_IMPORTED_MODULE_47__=__webpack_require__(35088),_chunk_TA5XKHGG_js__WEBPACK_IMPORTED_MODULE_48__=__webpack_require__(21004),_chunk_SEGE37DE_js__WEBPACK_IMPORTED_MODULE_49__=__webpack_require__(90978),_chunk_NA6DCJVR_js__WEBPACK_IMPORTED_MODULE_50__=__webpack_require__(66569),_chunk_5FTZUW6M_js__WEBPACK_IMPORTED_MODULE_51__=__webpack_require__(
7995),_chunk_BADRXJUA_js__WEBPACK_IMPORTED_MODULE_52__=__webpack_require__(38452),_chunk_77DKJHRM_js__WEBPACK_IMPORTED_MODULE_53__=__webpack_require__(1919),_chunk_NZSULCZ2_js__WEBPACK_IMPORTED_MODULE_54__=__webpack_require__(20058),_chunk_BTOOD47F_js__WEBPACK_IMPORTED_MODULE_55__=__webpack_require__(88102),_chunk_7575R46C_js__WEBPACK_IMPORTED_MODULE_56__=__webpack_require__(46930),_chunk_QOUPD5OO_js__WEBPACK_IMPORTED_MODULE_57__=__webpack_require__(
75395),_chunk_JPKFYDM5_js__WEBPACK_IMPORTED_MODULE_58__=__webpack_require__(40023),_chunk_BG6OGQQL_js__WEBPACK_IMPORTED_MODULE_59__=__webpack_require__(45138),_chunk_XUHPSNZY_js__WEBPACK_IMPORTED_MODULE_60__=__webpack_require__(76964),_chunk_NX52KTGR_js__WEBPACK_IMPORTED_MODULE_61__=__webpack_require__(53328),_chunk_ECMBX77H_js__WEBPACK_IMPORTED_MODULE_62__=__webpack_require__(19438),_chunk_VNZSRQ53_js__WEBPACK_IMPORTED_MODULE_63__=__webpack_require__(
78857),_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__=__webpack_require__(75525),_chunk_Z6LA5LRG_js__WEBPACK_IMPORTED_MODULE_64__=__webpack_require__(37050),_chunk_746U35NM_js__WEBPACK_IMPORTED_MODULE_65__=__webpack_require__(62916),_chunk_WY7FHHPD_js__WEBPACK_IMPORTED_MODULE_66__=__webpack_require__(24074),_chunk_HSWTMGWT_js__WEBPACK_IMPORTED_MODULE_67__=__webpack_require__(40142),_chunk_JAFMBAZF_js__WEBPACK_IMPORTED_MODULE_68__=__webpack_require__(
5910),_chunk_IGH6EKC3_js__WEBPACK_IMPORTED_MODULE_69__=__webpack_require__(52179),_chunk_UYRVAE2H_js__WEBPACK_IMPORTED_MODULE_70__=__webpack_require__(83585),_chunk_GNOF2L7J_js__WEBPACK_IMPORTED_MODULE_71__=__webpack_require__(11828),_chunk_S4SAONLL_js__WEBPACK_IMPORTED_MODULE_72__=__webpack_require__(91757),_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_73__=__webpack_require__(38549),_chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_74__=__webpack_require__(
95383),_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__=__webpack_require__(52054);function meanAndVariance(values){const count=values.length,mean=(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.cz)(values)/count,squares=(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.cz)(values,value=>(value-mean)**2);return{mean,varianceOfMean:squares/(count-1)/count}}function clusteredInterval(tallies){
const[count,rate]=[tallies.length,(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.mX)(tallies)];let worth=count**2/(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.cz)(tallies,({trials})=>1/trials);if(count>1){const{varianceOfMean}=meanAndVariance(tallies.map(_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK));varianceOfMean>0&&(worth=Math.min(worth,rate*(1-rate)/varianceOfMean)),worth=Math.
max(count,worth*((0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.mI)(.95)/(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.m3)(.95,count-1))**2)}return(0,_chunk_RI5LN7KO_js__WEBPACK_IMPORTED_MODULE_15__.YV)(rate*worth,worth)}function pairedInterval(pairs,confidence){const[low,high]=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.qq)(pairs,confidence);if(pairs.length<2)return[low,high];const changes=pairs.
map(({before,now})=>(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK)(now)-(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK)(before)),{mean,varianceOfMean}=meanAndVariance(changes),margin=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.m3)(confidence,pairs.length-1)*Math.sqrt(varianceOfMean);return[Math.max(-1,Math.min(low,mean-margin)),Math.min(1,Math.max(high,mean+margin))]}var FALSE_CLAIMS=.05,
READ_MODEL="Have it read agentConfig.model, which a process gets as AGENTSPEC_MODEL.",contractsOf=({report})=>report.contracts.filter(({verdict})=>verdict!=="skipped"),talliesOf=run=>contractsOf(run).map(({trials})=>(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.sv)(trials)),hasAllTrials=contract=>(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.$_)(contract)&&contract.trials.length===contract.
gate.sample;function weighModels(runs){const suites=runs.map(run=>contractsOf(run).map(({id,hashes})=>[id,hashes]));if(new Set(suites.map(suite=>JSON.stringify(suite))).size>1)throw new _chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_74__.dz("The contracts changed while the models ran. Compare them again.");const complete=runs.filter(run=>whyUnchecked(run,runs).length===0),[reference,...others]=complete,
level=FALSE_CLAIMS/Math.max(1,others.length),contracts=runs.map(contractsOf),count=contracts[0]?.length??0,resultsAt=({name},at)=>{const models=runs.flatMap(({model},which)=>{const contract=contracts[which]?.[at];if(!contract)return[];const facts={complete:hasAllTrials(contract),brokeAlways:(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.t1)(contract.trials)};return{model,...(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.
sv)(contract.trials),...facts}}),counted=models.filter(({model})=>complete.some(run=>run.model===model));return{name,models,differs:howDifferent(counted,level/count)}};return{schemaVersion:1,spec:runs[0]?.report.run.spec??"",models:runs.map(run=>({...resultOf(run,whyUnchecked(run,runs)),difference:reference&&others.includes(run)?differenceOf(reference,run,level):null})),contracts:contracts[0]?.map(
resultsAt)??[],warnings:[...doubtsOfModels(complete),...new Set(runs.flatMap(({report})=>report.warnings))]}}function whyUnchecked(run,runs){if(run.asked.size>0&&unswitched(run,runs).length===run.asked.size)return[`The agent asked ${[...new Set([...run.asked.values()].flatMap(models=>[...models]))].join(", ")||"another model"} instead. ${READ_MODEL}`];const lacking=contractsOf(run).filter(contract=>!hasAllTrials(
contract)),reasons=(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.$z)(lacking,({reason})=>reason??"").map(same=>{const[{name,reason}]=same;return`${same.length>1?(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(same.length,"contract"):`"${name}"`}: ${reason??"Not every trial could be run."}`}),isSaid=text=>reasons.some(reason=>reason.endsWith(text));return[...reasons,...run.report.unchecked.
filter(text=>!isSaid(text))]}function resultOf(run,unchecked){const{model,report}=run,contracts=contractsOf(run),trials=contracts.flatMap(contract=>contract.trials),complete=unchecked.length===0,perTrial=amounts=>complete&&amounts.every(amount=>amount!==null)?(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.cz)(amounts)/trials.length:null,errors=trials.flatMap(({error})=>error??[]),costs=contracts.
flatMap(({spend})=>[spend.liveCost,spend.replayedCost]),isSeen=trials.some(({source})=>source!=="none");return{model,complete,unchecked,trials:trials.length,errors:errors.length,firstError:errors[0]??null,passRate:complete?(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.mX)(talliesOf(run)):null,interval:complete?clusteredInterval(talliesOf(run)):null,difference:null,tokens:perTrial(trials.map(
({tokens})=>tokens)),cost:isSeen?perTrial(costs):null,latency:perTrial(trials.map(({latency})=>latency)),spend:(0,_chunk_5GJNECRE_js__WEBPACK_IMPORTED_MODULE_35__.mP)(report)}}function differenceOf(reference,run,level){const[before=[],now=[]]=[reference,run].map(talliesOf),pairs=now.flatMap((tally,at)=>before[at]?[{before:before[at],now:tally}]:[]);return{from:reference.model,...pairedDifference(pairs,
level)}}function pairedDifference(pairs,level=FALSE_CLAIMS){const interval=pairedInterval(pairs,1-level),passRate=(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.mX)(pairs.map(({now})=>now))-(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.mX)(pairs.map(it=>it.before)),verdict=interval[0]>0?"better":interval[1]<0?"worse":"unclear";return{passRate,interval,verdict}}function howDifferent([before,
...rest],level){return!before||rest.every(now=>(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK)(now)===(0,_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK)(before))?"no":rest.map(now=>(0,_chunk_2VXYXKI7_js__WEBPACK_IMPORTED_MODULE_17__.mw)([{before,now}])).some(({fall,rise})=>Math.min(fall,rise)<=level/2)?"yes":"maybe"}function unswitched({model,asked},runs){const keyOf=(models=[])=>JSON.
stringify([...models].sort()),others=runs.filter(other=>other.model!==model);return[...asked].flatMap(([id,models])=>!models.has(model)&&others.some(other=>keyOf(other.asked.get(id))===keyOf(models))?id:[])}function doubtsOfModels(runs){if(runs.some(({asked})=>asked.size===0))return[`No call of a model was seen, so nothing shows that the agent changed its model. ${READ_MODEL}`];const same=new Set(
runs.flatMap(run=>unswitched(run,runs))).size;return same===0?[]:[`In ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(same,"contract")} the agent asked the same model whichever was chosen, which makes the models look more alike. ${READ_MODEL}`]}async function compareModels(options){const models=[...new Set(options.models)];if(models.length<2||models.some(model=>model.trim()===""))throw new _chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_74__.
dz("compare needs two different models, as in --model A --model B.");if(options.mode==="record")throw new _chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_74__.dz("compare replaces no recording. For new answers, use --mode live.");const runs=[];for(const model of models){options.onModel?.(model);const asked=new Map,onModelCall=(id,name)=>{(0,_chunk_MFV4FRA2_js__WEBPACK_IMPORTED_MODULE_75__.TE)(asked,id,
()=>new Set).add(name)},report=await(0,_chunk_QRYDUGIR_js__WEBPACK_IMPORTED_MODULE_11__.c)({...options,model,onModelCall,wholeSample:!0,noRegression:!0});runs.push({model,report,asked})}return weighModels(runs)}var modelName=model=>(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(model,80);function describeRate({passRate,interval}){return passRate===null||interval===null?"incomplete":`${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.
l9)(passRate)} (${interval.map(_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.l9).join(" to ")})`}function points(change){const size=Math.abs(change*100);return size<1e-6?"0":(change<0?"-":"+")+(size<1?size.toPrecision(1):(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4)(size))}function comparisonHeadline({models,contracts}){const lacking=models.filter(({complete})=>!complete).length,findings=models.
flatMap(({model,difference})=>{if(!difference)return[];const[name,other]=[modelName(model),modelName(difference.from)];return difference.verdict==="unclear"?`These trials cannot tell ${name} and ${other} apart.`:`${name} passes ${difference.verdict==="better"?"more":"less"} often than ${other}.`});findings.length===0&&findings.push("Nothing was compared.");const clear=contracts.filter(({differs})=>differs===
"yes").length;clear>0&&findings.push(`${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(clear,"contract differs","contracts differ")} beyond chance.`);const rest=`${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4)(lacking)} of ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(models.length,"model")} could not be fully checked.`;return[...findings,...lacking>0?[rest]:[]].join(
" ")}function modelTable({models}){const reference=models.find(({complete})=>complete),figure=(result,key)=>{const[value,base]=[result[key],reference?.[key]];if(value===null)return"-";const text={tokens:_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4,cost:_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_9__.BD,latency:_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.a3}[key](value),change=base&&key===
"cost"?value/base-1:0;return Math.abs(change)<.005?text:`${text} (${change<0?"-":"+"}${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.l9)(Math.abs(change))})`},difference=({difference:found})=>found?`${points(found.passRate)} (${found.interval.map(points).join(" to ")})`:"-";return[["Model","Pass rate","Difference in points","Tokens","Cost","Latency"],...models.map(result=>[modelName(result.model),
describeRate(result),difference(result),...["tokens","cost","latency"].map(key=>figure(result,key))])]}function contractTable({models,contracts},limit=1/0){const spread=contract=>{const rates=contract.models.filter((_,at)=>models[at]?.complete).map(_chunk_24MHPFO6_js__WEBPACK_IMPORTED_MODULE_34__.MK);return+(contract.differs==="yes")+Math.max(...rates)-Math.min(...rates)},differing=contracts.filter(
({differs})=>differs!=="no");if(differing.length===0)return null;const shown=differing.sort((a,b)=>spread(b)-spread(a)).slice(0,limit),cut=shown.length<differing.length?`; the first ${limit}, and --html has all`:"";return{heading:`Contracts that differ (${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4)(differing.length)} of ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4)(contracts.
length)}${cut})`,rows:[["Contract",...models.map(({model})=>modelName(model)),"Beyond chance"],...shown.map(contract=>[(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(contract.name,80),...contract.models.map(it=>it.complete?`${it.passes} of ${it.trials}`:"-"),contract.differs==="yes"?"yes":"not shown"])]}}function cautions({models,contracts,warnings}){return[...models.flatMap(({model,unchecked,
difference,trials,errors,firstError},at)=>{const name=(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.aY)(modelName(model)),broken=contracts.filter(it=>it.models[at]?.brokeAlways).map(it=>it.name),reasons=(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.Dt)(unchecked,3,reason=>(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.n8)((0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(reason,
600))),[low=0,high=0]=difference?.interval??[],range=` may be anywhere from ${points(low).slice(1)||0} points worse to ${points(high).slice(1)||0} better.`;return[unchecked.length>0&&(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.zx)([name," is incomplete, so it is not compared."],reasons),firstError!==null&&(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.zx)([name,` ended in an error in ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.
B4)(errors)} of ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(trials,"trial")}, which may make it look cheap and fast. The first:`],[(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.n8)((0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(firstError,600))]),broken.length>0&&(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.zx)([name," broke an ",(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.
aY)("always"),` assertion in ${(0,_chunk_H27TJ752_js__WEBPACK_IMPORTED_MODULE_8__.OD)(broken,3)}.`]),difference?.verdict==="unclear"&&(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.zx)([name,`${range} More contracts narrow that, and so may `,(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.aY)("--sample"),"."])].filter(block=>block!==!1)}),...(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.
Dt)(warnings,5,warning=>(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.zx)([(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(warning,600)]))]}function footnotes({models,contracts}){const complete=models.filter(result=>result.complete),spend=models.map(result=>result.spend).reduce(_chunk_5GJNECRE_js__WEBPACK_IMPORTED_MODULE_35__.ui),size=`${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.
LS)(complete[0]?.trials??0,"trial")} of ${(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.LS)(contracts.length,"contract")}`,together=complete.length>2?", for all the differences together":"",method=`Each model ran ${size}. Intervals are 95%${together}. Tokens, cost and latency are means for a trial.`,lacksPrice=complete.some(({cost,tokens})=>cost===null&&tokens!==null);return[...complete.length>
0?[(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.n8)(method)]:[],...lacksPrice?[(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.n8)("For a cost, give each model a price under ",(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.aY)("pricing"),".")]:[],(0,_chunk_63YXBBXS_js__WEBPACK_IMPORTED_MODULE_77__.n8)(`Replayed ${(0,_chunk_3BQGECCC_js__WEBPACK_IMPORTED_MODULE_9__.EJ)(spend,"saw no \
live call")}`)]}var HEIGHT=280,LABEL_HEIGHT=18,down=rate=>Math.round((1-rate)*HEIGHT);function ticksTo(largest){const unit=10**Math.floor(Math.log10(largest/4)),step=unit*([1,2,5].find(times=>times*unit*4>largest)??10),length=Math.floor(largest/step)+2;return Array.from({length},(_,at)=>Number((at*step).toPrecision(3)))}function costPlot(models){const complete=models.filter(result=>result.complete),
key=["cost","tokens"].find(each=>complete.every(it=>it[each]!==null)&&complete.some(it=>it[each]));if(!key)return"";const ticks=ticksTo(Math.max(...complete.map(result=>result[key]??0))),share=value=>value/(ticks.at(-1)??1),across=value=>`${(share(value)*100).toFixed(1)}%`,grid=[0,.25,.5,.75,1].map(rate=>{const y=down(rate);return`<line x2="100%" y1="${y}" y2="${y}"/><text x="-8" y="${y+4}" text-a\
nchor="end">${rate*100}%</text>`}),scale=ticks.map(tick=>`<text x="${across(tick)}" y="${HEIGHT+20}" text-anchor="middle">${tick<1e3?tick:(0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.B4)(tick)}</text>`);let lastLabel=-1/0;const dots=complete.toSorted((a,b)=>(b.passRate??0)-(a.passRate??0)).map(result=>{const[value,y]=[result[key]??0,down(result.passRate??0)],[low=0,high=1]=result.interval??
[],x=across(value);lastLabel=Math.max(y-8,lastLabel+LABEL_HEIGHT);const side=share(value)>.5?'dx="-10" text-anchor="end"':'dx="10"';return`<g class="model"><title>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__.My)(`${result.model}: ${describeRate(result)}`)}</title><line x1="${x}" x2="${x}" y1="${down(low)}" y2="${down(high)}"/><circle cx="${x}" cy="${y}" r="6"/><text x="${x}" y="${lastLabel}\
" ${side}>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__.My)((0,_chunk_LISKROWL_js__WEBPACK_IMPORTED_MODULE_76__.$Q)(result.model,28))}</text></g>`}),axis=key==="cost"?"Cost of a trial":"Tokens in a trial";return`<figure><svg class="plot" height="${HEIGHT+28}" role="img" aria-label="${axis} against pass rate">${[...grid,...scale,...dots].join("")}</svg>
<figcaption class="muted">${axis} against pass rate, with its 95% interval. Up and to the left is better.</figcaption></figure>`}var OWN_STYLE=`
.rows { margin: .6rem 0 1rem; overflow-x: auto; }
.rows table { width: 100%; font-variant-numeric: tabular-nums; }
.rows td { width: auto; padding-right: 1rem; }
.rows tbody th { min-width: 8rem; font-weight: 600; overflow-wrap: anywhere; }
figure { max-width: 44rem; margin: 2.4rem 1.5rem 1.6rem 2.8rem; }
.plot { width: 100%; overflow: visible; fill: var(--quiet); font-size: .8rem; }
.plot line { stroke: var(--rule); }
.model line { stroke: var(--accent); stroke-width: 4; opacity: .35; }
.model circle { fill: var(--accent); }
.model text { fill: var(--text); font-weight: 600; stroke: var(--page); stroke-width: 3; paint-order: stroke; }
`;function tableHtml(table2){const[head=[],...rows]=table2.map(row=>row.map(_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__.My)),columns=head.map(cell=>`<th scope="col">${cell}</th>`).join(""),body=rows.map(([name,...cells])=>`<tr><th scope="row">${name}</th><td>${cells.join("</td><td>")}</td></tr>`);return`<div class="rows" tabindex="0"><table><thead><tr>${columns}</tr></thead><tbody>${body.join(
`
`)}</tbody></table></div>`}function comparisonHtml(comparison){const headline=comparisonHeadline(comparison),contracts=contractTable(comparison),body=`<header>
<p class="muted">agentspec compare \xB7 ${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__.My)(comparison.spec)}</p>
<h1>${(0,_chunk_VTRMBQA6_js__WEBPACK_IMPORTED_MODULE_7__.My)(headline)}</h1>
</header>
<main>
${tableHtml(modelTable(comparison))}
${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_6__.g_)(cautions(comparison))}
${costPlot(comparison.models)}
${contracts?`<h2>${contracts.heading}</h2>${tableHtml(contracts.rows)}`:""}
<div class="muted">${(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_6__.g_)(footnotes(comparison))}</div>
</main>`;return(0,_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_6__.zS)({title:headline,style:_chunk_6AJJVGZX_js__WEBPACK_IMPORTED_MODULE_6__.Y+OWN_STYLE,script:"",body})}var MOST_CONTRACTS=100;function tableMarkdown([head=[],...rows]){return[head.map(_chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__.p7),head.map(()=>"---"),...rows.map(row=>row.map(_chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__.p7))].
map(row=>`| ${row.join(" | ")} |`).join(`
`)}function comparisonMarkdown(comparison){const contracts=contractTable(comparison,MOST_CONTRACTS);return`${[`## ${(0,_chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__.p7)(comparisonHeadline(comparison))}`,tableMarkdown(modelTable(comparison)),(0,_chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__.Es)(cautions(comparison)),...contracts?[`### ${contracts.heading}`,tableMarkdown(contracts.rows)]:[],(0,_chunk_XKIM6XFP_js__WEBPACK_IMPORTED_MODULE_0__.
Es)(footnotes(comparison))].filter(Boolean).join(`

`)}
`}var MOST_CONTRACTS2=20;async function runCompare({model:models=[],...flags}){const screen=(0,_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.OR)();let progress;const comparison=await compareModels({...flags,models,signal:(0,_chunk_5ZLG64KA_js__WEBPACK_IMPORTED_MODULE_78__.Y)(),onModel(model){progress?.stop(),(0,_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.yy)((0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_79__.
wh)(`Running ${model}`)),progress=(0,_chunk_5FYHQDTY_js__WEBPACK_IMPORTED_MODULE_1__.R)(screen,{quiet:!0})},onProgress:event=>progress?.update(event)}).finally(()=>progress?.stop());(0,_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.yy)(comparisonText(comparison,screen)),process.exitCode=comparison.models.every(it=>it.complete)?_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.dc.pass:_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.
dc.unchecked;const{json,markdown,html}=flags;json!==void 0&&await(0,_chunk_3DIQZYBM_js__WEBPACK_IMPORTED_MODULE_2__.GF)(json,comparison),markdown!==void 0&&await(0,_chunk_3DIQZYBM_js__WEBPACK_IMPORTED_MODULE_2__.zh)("markdown",markdown,async()=>comparisonMarkdown(comparison)),html!==void 0&&await(0,_chunk_3DIQZYBM_js__WEBPACK_IMPORTED_MODULE_2__.zh)("html",html,async()=>comparisonHtml(comparison))}
function comparisonText(comparison,screen){const colors=(0,_chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_5__.u0)(screen),columns=rows=>(0,_chunk_YP764HAK_js__WEBPACK_IMPORTED_MODULE_4__.tp)(rows.map(row=>row.map(_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_79__.TN))),contracts=contractTable(comparison,MOST_CONTRACTS2),parts=[columns(modelTable(comparison)),contracts&&`${colors.bold(contracts.heading)}\

${columns(contracts.rows)}`,(0,_chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_5__.B4)(cautions(comparison),colors).join(`
`),[colors.bold((0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_79__.TN)(comparisonHeadline(comparison))),...(0,_chunk_XTCDRUNB_js__WEBPACK_IMPORTED_MODULE_5__.B4)(footnotes(comparison),colors)].join(`
`)];return(0,_chunk_ANN6EC5P_js__WEBPACK_IMPORTED_MODULE_79__.pq)(`
${parts.filter(Boolean).join(`

`)}`)}})};
