/** What the `authorization` header of AWS's Signature Version 4 says. */
export interface Signature {
  keyId: string;
  region: string;
  service: string;
  signedHeaders: string[];
}

const SIGV4 =
  /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d{8}\/([\w-]+)\/([\w-]+)\/aws4_request, ?SignedHeaders=([^,]+)/;

export function readSignature(authorization: string | null | undefined): Signature | null {
  const [, keyId, region = '', service = '', signed = ''] = SIGV4.exec(authorization ?? '') ?? [];
  return keyId ? { keyId, region, service, signedHeaders: signed.split(';') } : null;
}
