import { realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { DeixisError } from '../protocol/errors.ts';
import { isInside } from '../store/project.ts';

// No JSON, text or other pages: a lone file often sits in a folder of unrelated, private things.
const WEB_ASSET =
  /\.(css|m?js|wasm|png|jpe?g|gif|webp|avif|svg|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|og[gv]|wav|vtt|webmanifest)$/i;

export interface Found {
  path: string;
  /** Undefined if nothing is there (yet). */
  stat?: Stats;
}

function refused(): DeixisError {
  return new DeixisError(
    'forbidden',
    'That path is not served.',
    'A site serves no dotfiles and nothing outside its root; a one-file site serves only web assets beside it.',
  );
}

/** Maps URL paths onto a folder or a lone file. It is the only way from a request to the disk. */
export class StaticPaths {
  readonly root: string;
  readonly loneFile: string | undefined;

  constructor(target: string) {
    this.loneFile = statSync(target).isFile() ? target : undefined;
    this.root = this.loneFile ? dirname(target) : target;
  }

  /** `path` is decoded. Links are resolved first, and the checks made on where they lead. */
  find(path: string): Found {
    if (/[\\\0]|\/\./.test(path) && path !== `/${basename(this.loneFile ?? '\0')}`) throw refused();
    const asked = this.loneFile && path === '/' ? this.loneFile : join(this.root, path);
    let real: string;
    try {
      real = realpathSync.native(asked);
    } catch {
      return { path: asked };
    }
    if (real !== this.loneFile) {
      const hidden = `${sep}${relative(this.root, real)}`.includes(`${sep}.`);
      if (hidden || !isInside(this.root, real) || (this.loneFile && !WEB_ASSET.test(real))) throw refused();
    }
    return { path: real, stat: statSync(real) };
  }

  /** The file that a URL path shows: a folder shows its index, and `/about` shows `about.html`. */
  findShown(path: string): Found {
    const found = this.find(path);
    if (found.stat?.isFile()) return found;
    const others = found.stat ? [`${path}/index.html`, `${path}/index.htm`] : [`${path}.html`];
    return others.map((other) => this.find(other)).find(({ stat }) => stat?.isFile()) ?? found;
  }
}
