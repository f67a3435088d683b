import { existsSync, readFileSync } from 'node:fs';

const VENDOR_FILES = ['sys_vendor', 'bios_version'].map((name) => `/sys/class/dmi/id/${name}`);

/** Whether this is a cloud's own machine, which may have a role. Only Linux tells. */
export function isMachineOf(cloud: 'amazon' | 'google'): boolean {
  return VENDOR_FILES.some(
    (file) => existsSync(file) && readFileSync(file, 'utf8').toLowerCase().includes(cloud),
  );
}
