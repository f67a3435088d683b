import { expect, it, onTestFinished } from 'vitest';
import { createRedactor } from '../../src/redaction/redactor.ts';
import { startEngine } from '../engine/support.ts';

const VALUE = 'plum7Quartz41Wren';
const mask = (env: Record<string, string>, text: string) =>
  createRedactor({ redact: [] }, env).mask(text);

it.each(
  `DB_PASS MYSQL_PWD PGPASSWORD SECRET_KEY_BASE OPENAI_API_KEY_2 API_KEYS CRM_CREDENTIALS SQL_CONNECTION_STRING
  SLACK_WEBHOOK_URL SENTRY_DSN GITHUB_TOKEN_READONLY STRIPE_KEY2 PASSWORD_SALT BASIC_AUTH`.split(
    /\s+/,
  ),
)('hides the value of %s', (name) => {
  expect(mask({ [name]: VALUE }, `is ${VALUE}.`)).toBe('is [REDACTED].');
});

it.each([
  ['PWD', '/home/runner2/work'],
  ['OLDPWD', '/home/runner2/work'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/etc/gcp/account2.json'],
  ['SSH_AUTH_SOCK', '/tmp/ssh-a81Kq27Lmz0/agent.1'],
  ['MAX_TOKENS', '100000'],
  ['SORT_KEYS', 'created_at,name'],
  ['TOKEN_URL', 'https://login.example.com/oauth2'],
  ['KEY_VAULT_NAME', 'production2026vault'],
  ['BYPASS', 'checkout-v2'],
])('leaves the value of %s', (name, value) => {
  expect(mask({ [name]: value }, `is ${value}`)).toBe(`is ${value}`);
});

it.each([
  ['API_KEYS', `first81Kq27Lmz0,${VALUE}`],
  ['SQL_CONNECTION_STRING', `Server=db;Uid=app;Pwd=${VALUE};`],
  ['DATABASE_URL', `postgres://app:${VALUE}@db/shop`],
  ['GCP_CREDENTIALS', JSON.stringify({ client_secret: VALUE, pad: Array(5000).fill('a/b') })],
])('hides the secret within %s when it is used alone', (name, value) => {
  expect(mask({ [name]: value }, `is ${VALUE}.`)).toBe('is [REDACTED].');
  expect(mask({ [name]: value }, JSON.stringify(`is ${value}`))).not.toContain(VALUE);
});

it('hides a known token within Basic credentials', () => {
  const encoded = Buffer.from(`me@example.com/token:${VALUE}`).toString('base64');
  expect(mask({ CRM_TOKEN: VALUE }, `sent Basic ${encoded} twice`)).toBe(
    'sent Basic [REDACTED] twice',
  );
});

it('hides a password with a quote and a backslash in a failure that quotes it', async () => {
  await using engine = await startEngine();
  engine.model.says = [{ name: 'login', args: { password: 'plum7"Quartz\\Wren' } }];
  const { report, trials } = await engine.run(
    { assertions: [{ must_call_tool: { name: 'login', args: { password: 'x' } } }] },
    {
      agentConfig: {
        tools: [{ type: 'function', function: { name: 'login' } }],
        toolResults: { login: 'ok' },
      },
    },
  );
  expect(trials[0].failures[0].message).toContain('password was "[REDACTED]"');
  expect(engine.stored() + JSON.stringify(report)).not.toMatch(/plum7|Quartz|Wren/);
});

it.each([
  ['a module', '.env', { agent: './bot/agent.mjs' }],
  ['a module, from a file of any name', 'vault.txt', { agent: './bot/agent.mjs' }],
  ['a command', '.env', { agent: 'command' }],
  ['a command, beside its script', 'bot/.env.local', { agent: 'command' }],
])('hides a token that the agent loads itself, as %s', async (_how, file, { agent }) => {
  onTestFinished(() => {
    delete process.env.CRM_TOKEN;
  });
  const isCommand = agent === 'command';
  await using engine = await startEngine({
    [file]: `export CRM_TOKEN="${VALUE}" # ours\n`,
    'bot/agent.mjs': `
      process.loadEnvFile(new URL('../${file}', import.meta.url));
      async function run(input, { config = { url: process.env.OPENAI_BASE_URL } } = {}) {
        const content = 'Use ' + process.env.CRM_TOKEN;
        const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] });
        const headers = { 'content-type': 'application/json' };
        await fetch(config.url + '/chat/completions', { method: 'POST', headers, body });
        return content;
      }
      ${isCommand ? 'console.log(await run());' : 'export default run;'}`,
  });
  const url = `${engine.server.url}/v1`;
  const { report, trials } = await engine.run(
    { assertions: [{ must_contain_any: 'Use' }] },
    { agent, agentConfig: isCommand ? { command: [process.execPath, 'bot/agent.mjs'] } : { url } },
    { env: { OPENAI_BASE_URL: url } },
  );
  expect(engine.server.requests[0].body.messages[0].content).toBe(`Use ${VALUE}`);
  expect(trials[0].output).toBe('Use [REDACTED]');
  expect(engine.stored() + JSON.stringify(report)).not.toContain(VALUE);
});
