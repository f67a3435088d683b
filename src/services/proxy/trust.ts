import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { rootCertificates } from 'node:tls';
import { InputError, messageOf } from '../../base/errors.ts';
import type { Environment } from '../../types/environment.ts';

/** Each takes the place of a client's trusted roots. Node's variable adds to them. */
const REPLACE_ROOTS = [
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'AWS_CA_BUNDLE',
  'HTTPLIB2_CA_CERTS',
];
/** Debian and Alpine; Red Hat; macOS. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
];
const PEM = /-----BEGIN ((?:TRUSTED )?CERTIFICATE)-----[^-]+-----END \1-----/g;

/** For each variable that clients read, a bundle of what they trusted before, and `authority`. */
export function bundlesFor(env: Environment, cwd: string, authority: string): [string, string][] {
  const named = (variable: string): string[] | null => {
    const path = env[variable];
    if (!path) return null;
    try {
      return certificatesAt(resolve(cwd, path));
    } catch (cause) {
      throw new InputError(
        `${variable} names certificates that cannot be read (${messageOf(cause)}). Correct it, or unset it.`,
      );
    }
  };
  const own = REPLACE_ROOTS.map(named);
  const folders = env.SSL_CERT_DIR?.split(delimiter).filter(Boolean) ?? [];
  // Clients fall back from one variable to another, so one that was not set gets them all.
  const usual = [
    ...own.flatMap((certificates) => certificates ?? []),
    ...[...folders, ...SYSTEM_BUNDLES]
      .map((path) => resolve(cwd, path))
      .filter(existsSync)
      .flatMap(certificatesAt),
    ...rootCertificates,
  ];
  const bundle = (certificates: string[]): string => {
    const all = [authority, ...certificates].map((pem) => [pem.replace(/\s/g, ''), pem] as const);
    return `${[...new Map(all).values()].join('\n')}\n`;
  };
  return [
    ['NODE_EXTRA_CA_CERTS', bundle(named('NODE_EXTRA_CA_CERTS') ?? [])],
    ...REPLACE_ROOTS.map((name, at): [string, string] => [name, bundle(own[at] ?? usual)]),
  ];
}

/** Only certificates are taken: a file may hold a private key too. */
function certificatesAt(path: string): string[] {
  // In a folder, OpenSSL reads the files that are named by a hash, such as 5ed36f99.0.
  const files = statSync(path).isDirectory() ? hashedFiles(path) : [path];
  return files.flatMap((file) => readFileSync(file, 'latin1').match(PEM) ?? []);
}

function hashedFiles(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /^[\da-f]{8}\.\d+$/.test(name));
  return names.map((name) => join(folder, name)).filter(existsSync);
}
