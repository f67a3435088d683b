"use strict";exports.id=8594,exports.ids=[8594],exports.modules={26868:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{__webpack_require__.d(__webpack_exports__,{j:()=>outputOf,r:()=>findFolders});var node_child_process__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(31421),node_fs__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(73024);function outputOf(program,...args){const{
status,stdout}=(0,node_child_process__WEBPACK_IMPORTED_MODULE_0__.spawnSync)(program,args,{encoding:"utf8"});return status===0?stdout.trim():null}function findFolders(){const cwd=node_fs__WEBPACK_IMPORTED_MODULE_1__.realpathSync.native(".");return{cwd,root:node_fs__WEBPACK_IMPORTED_MODULE_1__.realpathSync.native(outputOf("git","rev-parse","--show-toplevel")??cwd)}}}),88594:((__unused_webpack___webpack_module__,__webpack_exports__,__webpack_require__)=>{
__webpack_require__.d(__webpack_exports__,{fitWorkflow:()=>fitWorkflow});var _chunk_QP3MJIVG_js__WEBPACK_IMPORTED_MODULE_0__=__webpack_require__(26868),_chunk_APK2HNTL_js__WEBPACK_IMPORTED_MODULE_41__=__webpack_require__(89825),_chunk_WEBKAWGV_js__WEBPACK_IMPORTED_MODULE_1__=__webpack_require__(55237),_chunk_33YQFBTJ_js__WEBPACK_IMPORTED_MODULE_2__=__webpack_require__(21665),_chunk_VILQJAOU_js__WEBPACK_IMPORTED_MODULE_3__=__webpack_require__(
52736),_chunk_NL5KAJKI_js__WEBPACK_IMPORTED_MODULE_4__=__webpack_require__(82782),_chunk_THPBFZHW_js__WEBPACK_IMPORTED_MODULE_5__=__webpack_require__(45256),_chunk_N6P6B55Z_js__WEBPACK_IMPORTED_MODULE_6__=__webpack_require__(52031),_chunk_VARTN355_js__WEBPACK_IMPORTED_MODULE_7__=__webpack_require__(12225),_chunk_5AIGE4DA_js__WEBPACK_IMPORTED_MODULE_8__=__webpack_require__(60835),_chunk_S64XZTP5_js__WEBPACK_IMPORTED_MODULE_9__=__webpack_require__(
96479),_chunk_V3R3T2WA_js__WEBPACK_IMPORTED_MODULE_10__=__webpack_require__(14973),_chunk_NL4JQXKI_js__WEBPACK_IMPORTED_MODULE_11__=__webpack_require__(51430),_chunk_4LULF3SA_js__WEBPACK_IMPORTED_MODULE_12__=__webpack_require__(88721),_chunk_S336R76U_js__WEBPACK_IMPORTED_MODULE_13__=__webpack_require__(85274),_chunk_U76HML4S_js__WEBPACK_IMPORTED_MODULE_14__=__webpack_require__(71369),_chunk_5SKJYSEE_js__WEBPACK_IMPORTED_MODULE_15__=__webpack_require__(
6148),_chunk_J2UBI3O5_js__WEBPACK_IMPORTED_MODULE_16__=__webpack_require__(43788),_chunk_6GSBHYYO_js__WEBPACK_IMPORTED_MODULE_17__=__webpack_require__(5154),_chunk_5FTZUW6M_js__WEBPACK_IMPORTED_MODULE_18__=__webpack_require__(7995),_chunk_BTOOD47F_js__WEBPACK_IMPORTED_MODULE_19__=__webpack_require__(88102),_chunk_7575R46C_js__WEBPACK_IMPORTED_MODULE_20__=__webpack_require__(46930),_chunk_QOUPD5OO_js__WEBPACK_IMPORTED_MODULE_21__=__webpack_require__(
75395),_chunk_JPKFYDM5_js__WEBPACK_IMPORTED_MODULE_22__=__webpack_require__(40023),_chunk_BG6OGQQL_js__WEBPACK_IMPORTED_MODULE_23__=__webpack_require__(45138),_chunk_XUHPSNZY_js__WEBPACK_IMPORTED_MODULE_24__=__webpack_require__(76964),_chunk_NX52KTGR_js__WEBPACK_IMPORTED_MODULE_25__=__webpack_require__(53328),_chunk_ECMBX77H_js__WEBPACK_IMPORTED_MODULE_26__=__webpack_require__(19438),_chunk_VNZSRQ53_js__WEBPACK_IMPORTED_MODULE_27__=__webpack_require__(
78857),_chunk_Z6LA5LRG_js__WEBPACK_IMPORTED_MODULE_28__=__webpack_require__(37050),_chunk_746U35NM_js__WEBPACK_IMPORTED_MODULE_29__=__webpack_require__(62916),_chunk_WY7FHHPD_js__WEBPACK_IMPORTED_MODULE_30__=__webpack_require__(24074),_chunk_HSWTMGWT_js__WEBPACK_IMPORTED_MODULE_31__=__webpack_require__(40142),_chunk_JAFMBAZF_js__WEBPACK_IMPORTED_MODULE_32__=__webpack_require__(5910),_chunk_IGH6EKC3_js__WEBPACK_IMPORTED_MODULE_33__=__webpack_require__(
52179),_chunk_UYRVAE2H_js__WEBPACK_IMPORTED_MODULE_34__=__webpack_require__(83585),_chunk_GNOF2L7J_js__WEBPACK_IMPORTED_MODULE_35__=__webpack_require__(11828),_chunk_S4SAONLL_js__WEBPACK_IMPORTED_MODULE_36__=__webpack_require__(91757),_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_37__=__webpack_require__(38549),_chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_38__=__webpack_require__(95383),node_path__WEBPACK_IMPORTED_MODULE_39__=__webpack_require__(
76760),node_fs__WEBPACK_IMPORTED_MODULE_40__=__webpack_require__(73024);function workflowStem(folder){return folder?`agent-spec-${folder.replace(/[^\p{L}\p{N}_.]+/gu,"-")}`:"agent-spec"}function scalar(text){return/^[a-z][\w./ -]*\w$/i.test(text)&&!/^(true|false|null)$/i.test(text)?text:JSON.stringify(text)}var indented=(depth,lines)=>lines.map(line=>`
${" ".repeat(depth)}${line}`).join("");function starterWorkflow({folder,branch,secrets,install}){const stem=workflowStem(folder),steps=indented(6,install),where=folder?[`  working-directory: ${scalar(folder)}`]:[],action=`uses: ${_chunk_APK2HNTL_js__WEBPACK_IMPORTED_MODULE_41__.Bw}@v1${indented(8,["with:",...where])}`,variables=secrets.map(name=>`  ${name}: \${{ secrets.${name} }}`),env=indented(8,
secrets.length>0?["env:",...variables]:[]);return`name: ${scalar(folder?`agent-spec ${folder}`:"agent-spec")}

on:
  pull_request:
    # The label agent-spec:accept accepts drift, and agent-spec:accept-drop a lower pass rate.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [${scalar(branch)}]
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:
    inputs:
      accept-drop:
        description: Accept a lower pass rate as the baseline
        type: boolean

concurrency:
  # Only a new commit cancels a run, since a cancelled run of the same commit can block the merge.
  # A waiting run gives way to a newer one too, so each run that a label starts is its own group.
  group: ${stem}-\${{ github.event_name }}-\${{ github.event.label && github.run_id || github.event.number || github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

permissions: {}

jobs:
  # Replays what a pull request leaves alone, and calls the model only for what it changes.
  # Make this job the required check.
  check:${folder&&`
    name: ${scalar(`check ${folder}`)}`}
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # the comment
      actions: read # the merge queue reuses the pull request's recordings
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          comment-on-pr: true
          fail-on-drift: true${env}

  # Commits the baseline and the merged pull request's recordings. If main is protected, they come
  # as a pull request: turn on "Allow GitHub Actions to create and approve pull requests" in the
  # repository's settings, and select "Approve workflows to run" on that pull request.
  accept:
    if: github.event_name == 'push' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
      actions: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
          accept-drop: \${{ inputs.accept-drop }}${env}

  # Replay cannot see a provider change a model, so record afresh and commit if all still holds.
  re-record:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          mode: record
          fail-on-drift: true${env}
      - ${action}
          mode: replay
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
`}var SETUP={node:["- uses: actions/setup-node@v5","  with: { node-version: 24, package-manager-cache: false }"],python:["- uses: actions/setup-python@v6","  with: { python-version: '3.13' }"],go:["- uses: actions/setup-go@v6","  with: { go-version: stable }"]},USE_VENV='echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',BY_LOCK={node:{"pnpm-lock.yaml":"corepack enable && pnpm install --frozen-lockfile","ya\
rn.lock":"corepack enable && yarn install --frozen-lockfile","bun.lock":"npm install --global bun && bun install --frozen-lockfile","package-lock.json":"npm ci"},python:{"uv.lock":`pipx install uv && uv sync --locked --all-packages && ${USE_VENV}`,"poetry.lock":`pipx install poetry && python -m venv .venv && poetry install && ${USE_VENV}`,"requirements.txt":"pip install -r requirements.txt"},go:{"\
go.mod":"go mod download"}},BY_MANIFEST={node:{"package.json":"npm install"},python:{"pyproject.toml":"pip install ."},go:{}};function installSteps(root,folder,languages){const steps=[...new Set(languages)].flatMap(language=>{const found=nearest(root,folder||".",BY_LOCK[language])??nearest(root,folder||".",BY_MANIFEST[language]);if(!found)return[];const where=found.folder==="."?[]:[`  working-dire\
ctory: ${scalar(found.folder)}`];return[...SETUP[language],`- run: ${found.command}`,...where]});return steps.length===0&&languages.length>0?["# Install your agent's dependencies here."]:steps}function nearest(root,folder,commands){const found=Object.entries(commands).find(([file])=>(0,node_fs__WEBPACK_IMPORTED_MODULE_40__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_39__.join)(root,folder,file)));
return found?{folder,command:found[1]}:folder==="."?null:nearest(root,node_path__WEBPACK_IMPORTED_MODULE_39__.posix.dirname(folder),commands)}var STARTER_NEEDS={secrets:["OPENAI_API_KEY"],languages:[]};function needsOf({agent,contracts,judge,simulatedUser,setup}){const all=[...[...new Set(contracts.map(({agentConfig})=>agentConfig))].map(config=>agentNeeds(agent,config)),...[judge,simulatedUser].flatMap(
it=>it?agentNeeds(it.agent,it.agentConfig):[])];return contracts.flatMap(contract=>(0,_chunk_VILQJAOU_js__WEBPACK_IMPORTED_MODULE_3__.k5)(contract)).flatMap(({rule})=>rule.kind==="custom"?(0,_chunk_VILQJAOU_js__WEBPACK_IMPORTED_MODULE_3__.$2)(rule):[]).some(_chunk_N6P6B55Z_js__WEBPACK_IMPORTED_MODULE_6__.d)&&all.push({secrets:[],languages:["python"]}),{secrets:[...new Set(all.flatMap(({secrets})=>secrets))],
languages:[...all.flatMap(({languages})=>languages),...setup?["node"]:[]]}}function agentNeeds(agent,config){if(agent==="mock")return STARTER_NEEDS;const named=variablesIn([config.apiKey,config.baseURL,config.url,config.headers]),preset=presetOf(agent,config);if(preset){const key=config.apiKey?null:config.apiKeyEnv??preset.keyVariable,address=config.baseURL??preset.baseURL?null:preset.baseURLVariable;
return{secrets:[key,address,...named].filter(name=>typeof name=="string"),languages:config.toolHandlers?["node"]:[]}}if(agent==="http"&&!config.start)return{secrets:named,languages:[]};const keys=[config.keyEnv??_chunk_VARTN355_js__WEBPACK_IMPORTED_MODULE_7__.ax].flat().map(String),credentials=variablesIn(config.env).filter(it=>(0,_chunk_UYRVAE2H_js__WEBPACK_IMPORTED_MODULE_34__.tX)(it)||(0,_chunk_UYRVAE2H_js__WEBPACK_IMPORTED_MODULE_34__.
eh)(it));return{secrets:[...keys,...named,...credentials],languages:languagesOf(agent)}}function presetOf(agent,{provider}){const fallback=Object.entries(_chunk_WY7FHHPD_js__WEBPACK_IMPORTED_MODULE_30__.Fp).find(([name])=>name===agent)?.[1];return fallback&&Object.entries(_chunk_WY7FHHPD_js__WEBPACK_IMPORTED_MODULE_30__.fG).find(([name])=>name===(provider??fallback))?.[1]}function languagesOf(agent){
return agent==="command"||agent==="http"?["node","python","go"]:(0,_chunk_N6P6B55Z_js__WEBPACK_IMPORTED_MODULE_6__.d)(agent)?["python"]:["node"]}function variablesIn(value){return Array.isArray(value)||(0,_chunk_REMQHH6M_js__WEBPACK_IMPORTED_MODULE_37__.Gv)(value)?Object.values(value).flatMap(variablesIn):typeof value=="string"?value.match(/(?<=\$\{)\w+(?=\})/g)??[]:[]}async function fitWorkflow(){
const{cwd,root}=(0,_chunk_QP3MJIVG_js__WEBPACK_IMPORTED_MODULE_0__.r)(),folder=(0,node_path__WEBPACK_IMPORTED_MODULE_39__.relative)(root,cwd).replaceAll(node_path__WEBPACK_IMPORTED_MODULE_39__.sep,"/"),needs=await(0,_chunk_33YQFBTJ_js__WEBPACK_IMPORTED_MODULE_2__.bu)({config:_chunk_WEBKAWGV_js__WEBPACK_IMPORTED_MODULE_1__.PV,cwd}).then(needsOf,thrown=>{if(thrown instanceof _chunk_MHLWBRBF_js__WEBPACK_IMPORTED_MODULE_38__.
dz)return null;throw thrown}),{secrets,languages}=needs??STARTER_NEEDS,branch=(0,_chunk_QP3MJIVG_js__WEBPACK_IMPORTED_MODULE_0__.j)("git","symbolic-ref","--short","refs/remotes/origin/HEAD")?.replace(/^origin\//,"")??"main",install=installSteps(root,folder,languages),path=(0,node_path__WEBPACK_IMPORTED_MODULE_39__.join)(root,".github","workflows",`${workflowStem(folder)}.yml`);return{file:(0,node_path__WEBPACK_IMPORTED_MODULE_39__.
relative)(cwd,path).replaceAll(node_path__WEBPACK_IMPORTED_MODULE_39__.sep,"/"),text:starterWorkflow({folder,branch,secrets,install}),advice:needs?`It reads these of the repository's secrets: ${secrets.join(", ")||"none"}`:`${_chunk_WEBKAWGV_js__WEBPACK_IMPORTED_MODULE_1__.PV} has mistakes, so the workflow was not fitted to it. Check its key, and add a step that installs your agent.`}}})};
