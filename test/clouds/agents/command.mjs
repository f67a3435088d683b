import { text } from 'node:stream/consumers';
import run from './agent.mjs';

console.debug = () => {};
console.log(await run(await text(process.stdin)));
