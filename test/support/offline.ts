// Runs before every test file: no test, and no process that it starts, finds a real key or host.
for (const name of Object.keys(process.env)) {
  if (
    /(_API_KEY|_AUTH_TOKEN|_BASE_URL|_API_BASE|_ENDPOINT|_PROXY)$/i.test(name) ||
    /^(GITHUB_|ACTIONS_|INPUT_|RUNNER_|AGENTSPEC_|AGENTCASSETTE_|GOOGLE_|AWS_|OLLAMA_|VERTEX|CLOUDSDK_|GCE_|LANGSMITH_|LANGCHAIN_|CI$|(FORCE|NO)_COLOR$)/.test(
      name,
    )
  ) {
    delete process.env[name];
  }
}

// Nothing listens on the discard port.
const NOWHERE = 'http://127.0.0.1:9';
Object.assign(process.env, {
  OPENAI_BASE_URL: `${NOWHERE}/v1`,
  ANTHROPIC_BASE_URL: NOWHERE,
  GOOGLE_GEMINI_BASE_URL: NOWHERE,
  GITHUB_API_URL: NOWHERE,
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  // No cloud's SDK finds the machine's own credentials, in a file or at a metadata server.
  AWS_CONFIG_FILE: '/nowhere/config',
  AWS_SHARED_CREDENTIALS_FILE: '/nowhere/credentials',
  AWS_EC2_METADATA_DISABLED: 'true',
  CLOUDSDK_CONFIG: '/nowhere',
  METADATA_SERVER_DETECTION: 'none',
});

// For the processes that tests start. A worker would write its own cache after the folder is removed.
if (process.env.TEST_COMPILE_CACHE) process.env.NODE_COMPILE_CACHE = process.env.TEST_COMPILE_CACHE;
