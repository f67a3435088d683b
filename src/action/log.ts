import { info, warning } from '@actions/core';
import { messageOf } from '../base/errors.ts';
import { plainText } from '../report/plain-text.ts';

export function log(text: string): void {
  info(plainText(text));
}

/** Remarks on the run's surroundings. Each is logged at once, and shown in the summary and comment. */
export class Notes {
  readonly all: string[] = [];

  say(message: string): void {
    this.all.push(message);
    log(message);
  }

  warn(message: string): void {
    if (this.all.includes(message)) return;
    this.all.push(message);
    warning(plainText(message));
  }

  /** Runs work that the verdict must not depend on. A failure is a warning that begins with `outcome`. */
  async survive<T>(outcome: string, work: () => T | Promise<T>): Promise<T | null> {
    try {
      return await work();
    } catch (thrown) {
      this.warn(`${outcome}: ${messageOf(thrown)}`);
      return null;
    }
  }
}
