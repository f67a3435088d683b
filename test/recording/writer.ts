// Saves `count` trials from index `first` on, and prints each index once it is safe.
import { saveTrial } from '../support/cassettes.ts';
import { conversation, trial } from '../support/exchanges.ts';

const [path, first, count] = process.argv.slice(2);
for (let index = Number(first); index < Number(first) + Number(count); index++) {
  await saveTrial(path!, 'C', trial(conversation(2), index), { dropOthers: false });
  console.log(String(index));
}
