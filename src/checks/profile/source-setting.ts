import { AssayError } from '../../expression/errors.ts';
import { isWarehouseUrl } from '../../sources/warehouse/schemes.ts';
import { resolveSource } from '../suite/sources.ts';
import { relativeTo } from './suite-paths.ts';

export interface SourceSetting {
  readonly source: string;
  /** What the user must do before the suite can run. */
  readonly notes: readonly string[];
}

const DUCKDB_SCHEME = 'duckdb:';

/** How a suite in `suiteFolder` names the source that was `given`, and that resolved to `url`. It holds no secret. */
export function sourceSetting(given: string, url: string, suiteFolder: string): SourceSetting {
  if (isWarehouseUrl(given)) return withoutSecrets(given.trim());
  if (given.startsWith(DUCKDB_SCHEME))
    return { source: DUCKDB_SCHEME + relativeTo(suiteFolder, url.slice(DUCKDB_SCHEME.length)), notes: [] };
  if (resolveSource(given, suiteFolder).url !== url)
    throw new AssayError(`the source "${given}" is another one in ${suiteFolder}, where the suite would be kept`);
  return { source: given, notes: [] };
}

/** For a URL that has connected, and so is well formed. A secret that is already a variable stays one. */
function withoutSecrets(url: string): SourceSetting {
  const notes = new Set<string>();
  const hide = (secret: string, what: 'password' | 'token'): string => {
    if (/^(\$\{\w+\})?$/.test(secret)) return secret;
    const variable = `ASSAY_SOURCE_${what.toUpperCase()}`;
    notes.add(`To run it, set the environment variable ${variable} to the source's ${what}.`);
    return `\${${variable}}`;
  };
  const source = url
    .replace(/(?<=^\w+:\/\/[^:/?#]*:)[^/?#]*(?=@)/, (password) => hide(password, 'password'))
    .replace(/(?<=[?&])([^=&]*)=([^&]*)/g, (pair, name: string, value: string) => {
      const [what] = /password|token/.exec(decodeURIComponent(name).toLowerCase().replace(/[_-]/g, '')) ?? [];
      return what ? `${name}=${hide(value, what as 'password' | 'token')}` : pair;
    });
  return { source, notes: [...notes] };
}
