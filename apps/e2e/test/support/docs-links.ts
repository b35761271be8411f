import { dirname, join } from 'node:path';
import { removeCodeBlocks } from './docs-examples.ts';

/** Returns the page's relative links, each with its `path` from the repository's root. */
export function extractLinks(page: string, markdown: string): { path: string; anchor: string | undefined }[] {
  const prose = removeCodeBlocks(markdown).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)]*))?\)/g)].map(([, target, anchor]) => ({
    path: target ? join(dirname(page), target) : page,
    anchor,
  }));
}

/** Returns the anchors that GitHub gives the page's headings. */
export function extractAnchors(markdown: string): string[] {
  const slugs = [...removeCodeBlocks(markdown).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const repeatCount = slugs.slice(0, index).filter((earlierSlug) => earlierSlug === slug).length;
    return repeatCount > 0 ? `${slug}-${repeatCount}` : slug;
  });
}
