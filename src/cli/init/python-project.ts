import { existsSync } from 'node:fs';

const PROJECT_FILES = [
  'pyproject.toml',
  'requirements.txt',
  'setup.py',
  'Pipfile',
  'langgraph.json',
];

/** By their lock files, the tools that keep an environment which `python3` is not part of. */
const LAUNCHERS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry' };

export function isPythonProject(): boolean {
  return PROJECT_FILES.some((file) => existsSync(file));
}

/** How to put the project's own agent in the mock's place. */
export function pythonAdvice(): string {
  const tool = Object.entries(LAUNCHERS).find(([lock]) => existsSync(lock))?.[1];
  return [
    'This is a Python project. To test your own agent, write a function chat(input) that returns',
    'its answer, and replace agent and agentConfig in the spec with:',
    '  agent: ./your_file.py:chat',
    tool
      ? `  agentConfig: { python: [${tool}, run, python] }`
      : 'It runs in python3, so activate your virtual environment first.',
  ].join('\n');
}
