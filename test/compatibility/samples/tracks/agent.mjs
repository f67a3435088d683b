import { readFileSync } from 'node:fs';

const post = async (url, body) => {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })).json();
};
const ask = async (messages) =>
  (await post(`${process.env.OPENAI_BASE_URL}/chat/completions`, { model: 'm', messages }))
    .choices[0].message;

const shop = (await ask([{ role: 'user', content: 'Name the shop.' }])).content;

export default async (input, { history, services }) => {
  const prompt = readFileSync(new URL('prompt.md', import.meta.url), 'utf8');
  const messages = [{ role: 'system', content: `${shop}\n${prompt}` }, ...history];
  messages.push({ role: 'user', content: input });
  const reply = await ask(messages);
  const [call] = reply.tool_calls ?? [];
  if (!call) return reply.content;
  const result = await post(`${services.orders}/refunds`, JSON.parse(call.function.arguments));
  const answer = { role: 'tool', tool_call_id: call.id, content: JSON.stringify(result) };
  return (await ask([...messages, reply, answer])).content;
};
