import { tool, ToolError } from '@spanloom/agent';
import { mcpServer, type McpServer, type McpServerOptions } from '@spanloom/mcp';
import { z } from 'zod';
import articles from '../../data/articles.json' with { type: 'json' };

const STOP_WORDS = new Set(['and', 'your', 'item', 'time']);

/** Returns the words of `text` with common suffixes removed, so that "refunded" matches "refunds". */
function extractTerms(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  return new Set(
    words.map((word) => word.replace(/(?<=...)(ing|ed|es|s|e)$/, '')).filter((term) => !STOP_WORDS.has(term)),
  );
}

const index = articles.map(({ id, title, keywords }) => ({
  id,
  title,
  terms: [...extractTerms(`${title} ${keywords}`)],
}));

const searchArticles = tool('search_articles', {
  description: 'Finds the help articles that best match some text',
  input: z.object({ query: z.string() }),
  run({ query }) {
    const queryTerms = extractTerms(query);
    const scored = index.map(({ terms, ...hit }) => ({
      hit,
      score: terms.filter((term) => queryTerms.has(term)).length,
    }));
    const matches = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return { articles: matches.slice(0, 3).map(({ hit }) => hit) };
  },
});

const readArticle = tool('read_article', {
  description: 'Returns the text of a help article',
  input: z.object({ id: z.string() }),
  run({ id }) {
    const article = articles.find((candidate) => candidate.id === id);
    if (!article) throw new ToolError(`There is no article "${id}". Search for one.`);
    return article.body;
  },
});

/** Creates an MCP server. Each call continues its caller's trace, in this process or in any other. */
export function createHelpCentre(telemetry: McpServerOptions['telemetry']): McpServer {
  return mcpServer({ name: 'help-centre', tools: [searchArticles, readArticle], telemetry });
}
