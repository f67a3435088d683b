import { Command, CommanderError } from 'commander';
import { InputError } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import { plainText } from '../report/plain-text.ts';
import { addCommands } from './commands.ts';
import { warnOfRepeatedFlags } from './flags.ts';
import { removeOlderReports } from './present-report.ts';
import { EXIT } from './screen.ts';

export async function runCli(): Promise<void> {
  // Should a user's module end the process early, that must not read as a pass.
  let finished = false;
  process.on('exit', () => {
    if (finished) return;
    process.stderr.write(
      'agentspec was ended before it had a verdict, by a second Ctrl-C or by a module.\n',
    );
    process.exitCode = EXIT.unchecked;
  });
  // A closed pipe, as with `| head`, must not change the exit code.
  process.stdout.on('error', () => {});

  removeOlderReports(process.argv.slice(2));
  const program = new Command('agentspec')
    .description('Tells you whether a change broke your AI agent.')
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError('Run with --help to see the commands and their flags.');
  addCommands(program);
  warnOfRepeatedFlags(program);
  await program.parseAsync().catch((thrown: unknown) => {
    process.exitCode = explain(thrown);
  });

  // Taken now and set last, since users' modules may set it too, from a timer or on exit.
  const exitCode = process.exitCode ?? EXIT.pass;
  // Exit outright, once the output is out: users' modules may have left handles open.
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((flushed) => stream.write('', flushed));
  }
  finished = true;
  process.on('exit', () => void (process.exitCode = exitCode));
  process.exit();
}

function explain(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? EXIT.pass : EXIT.wrongInput;
  if (thrown instanceof InputError) {
    process.stderr.write(`${plainText(thrown.message)}\n`);
    return EXIT.wrongInput;
  }
  const detail = thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
  process.stderr.write(
    `agentspec stopped unexpectedly, so nothing was checked.\n${plainText(detail)}\n`,
  );
  return EXIT.unchecked;
}
