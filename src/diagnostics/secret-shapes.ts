/** One kind of secret. The `secret` group of its pattern, or else the whole match, is what must not be shown. */
export interface Shape {
  kind: string;
  pattern: RegExp;
  /** Whether it counts only at the start of a word, and so not inside a hash. */
  startsWord?: boolean;
  /** Whether a match is sure enough to refuse a change for. Those that are not are still redacted. */
  isSure?: (match: RegExpExecArray) => boolean;
}

function token(kind: string, shape: RegExp): Shape {
  return { kind, pattern: new RegExp(shape, "dg"), startsWord: true };
}

const LOCAL_HOST = /^(?:[^.]+|127\.[\d.]+|0\.0\.0\.0|(?:.+\.)?(?:example\.\w+|example|test|invalid|local|localhost))$/i;

/** A development database's password is no secret, unless it looks generated. */
function guardsSomething({ groups }: RegExpExecArray): boolean {
  const { secret = "", host = "" } = groups ?? {};
  const looksGenerated = secret.length >= 12 && /\d/.test(secret) && /[a-z]/i.test(secret);
  return looksGenerated || !LOCAL_HOST.test(host);
}

const hasDigit = ([text]: RegExpExecArray): boolean => /\d/.test(text);

// No repeat is unbounded, so a scan takes linear time.
export const SHAPES: readonly Shape[] = [
  {
    kind: "private key",
    // The header alone is what a parser or a manual holds. A key has a body, and may have lost its end to a cut.
    pattern:
      /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[\s\S]){0,200}?[A-Za-z0-9+/]{40}(?:(?:(?!-----)[\s\S]){0,16000}-----END [A-Z0-9 ]{0,36}-----|(?:[\s\\"',+-]{0,40}[A-Za-z0-9+/=]{16,100}){0,250})/dg,
  },
  {
    kind: "private key",
    // One that has lost its start to a cut is read backwards from its last line.
    pattern:
      /PRIVATE KEY-----(?<=(?<secret>(?:[A-Za-z0-9+/]{40,80}\r?\n){1,250}(?:[A-Za-z0-9+/=]{1,80}\r?\n)?-----END [A-Z0-9 ]{0,31}-----))/dg,
  },
  token("Anthropic key", /sk-ant-[a-z]{2,8}\d\d-[\w-]{20,300}/),
  { ...token("OpenAI key", /sk-(?:proj|svcacct|admin)-[\w-]{40,300}|sk-[A-Za-z0-9]{48}\b/), isSure: hasDigit },
  token("GitHub token", /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}/),
  token("GitLab token", /gl(?:pat|dt|rt|ptt)-[\w-]{20,300}/),
  token("AWS access key", /(?:AKIA|ASIA)[A-Z0-9]{16}\b/),
  {
    kind: "AWS secret key",
    pattern: /secret_?access_?key["'\s:=]{1,8}(?<secret>[A-Za-z0-9+/]{40})(?![\w+/])/dgi,
    isSure: hasDigit,
  },
  { kind: "Azure storage key", pattern: /AccountKey=(?!Eby8vdM02x)(?<secret>[A-Za-z0-9+/]{86}==)/dg },
  token("Google key", /AIza[\w-]{35}(?![\w-])|GOCSPX-[\w-]{28}/),
  token("Slack token", /xox[abeprs]-\d[\w-]{20,200}|xapp-\d-[\w-]{20,200}/),
  { kind: "Slack webhook", pattern: /hooks\.slack\.com\/services\/(?<secret>T\w{6,14}\/B\w{6,14}\/\w{20,40})/dg },
  token("Stripe key", /[sr]k_live_[A-Za-z0-9]{20,250}/),
  token("npm token", /npm_[A-Za-z0-9]{36}\b/),
  token("PyPI token", /pypi-AgE[\w-]{50,1000}/),
  token("Hugging Face token", /hf_[A-Za-z0-9]{34}\b/),
  token("SendGrid key", /SG\.[\w-]{22}\.[\w-]{43}/),
  token("Sentry token", /sntry[su]_[\w+/=]{40,500}/),
  {
    kind: "password in a URL",
    pattern: /:\/\/(?<user>[^\s:/@"'`]{0,100}):(?<secret>[^\s/@"'`]{3,300})@(?<host>[\w.-]{1,253})/dg,
    isSure: guardsSomething,
  },
  // Tests and manuals are full of made-up ones, which look just like the real thing.
  { ...token("JSON web token", /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}/), isSure: () => false },
  {
    kind: "authorization header",
    pattern: /authorization["']?: ?["']?(?:bearer|basic|token) (?<secret>[\w.+/=~-]{20,4000})/dgi,
    isSure: () => false,
  },
];
