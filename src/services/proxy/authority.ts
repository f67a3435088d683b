// The certificate library needs this, and needs it first.
// oxlint-disable-next-line import/no-unassigned-import
import 'reflect-metadata';
import { KeyObject, randomUUID, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** A certificate authority for one run. Its key cannot be exported, so it ends with the process. */
export interface Authority {
  /** As PEM. */
  certificate: string;
  /** What a TLS server needs to pass for this host name or IP address. */
  identityOf(host: string): Promise<{ key: string; cert: string }>;
}

/** Python 3.13 verifies strictly, and refuses a chain without key usages and key identifiers. */
export async function createAuthority(): Promise<Authority> {
  const newKeys = (extractable: boolean): Promise<webcrypto.CryptoKeyPair> =>
    webcrypto.subtle.generateKey(ALGORITHM, extractable, ['sign', 'verify']);
  const [own, hosts] = await Promise.all([newKeys(false), newKeys(true)]);
  const key = String(KeyObject.from(hosts.privateKey).export({ type: 'pkcs8', format: 'pem' }));
  const issuer = `CN=agent-spec run ${randomUUID()}`;

  async function sign(
    subject: string,
    publicKey: webcrypto.CryptoKey,
    extensions: x509.Extension[],
  ): Promise<string> {
    const certificate = await x509.X509CertificateGenerator.create({
      subject,
      issuer,
      publicKey,
      signingKey: own.privateKey,
      signingAlgorithm: ALGORITHM,
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + 7 * DAY_MS),
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
      ],
    });
    return certificate.toString('pem');
  }

  return {
    certificate: await sign(issuer, own.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    identityOf: async (host) => ({
      key,
      cert: await sign('CN=agent-spec proxy', hosts.publicKey, [
        new x509.BasicConstraintsExtension(false, undefined, true),
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension([
          { type: isIP(host) ? 'ip' : 'dns', value: host },
        ]),
      ]),
    }),
  };
}
