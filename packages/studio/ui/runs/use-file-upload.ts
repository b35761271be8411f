import { useState } from 'react';
import { useLocation } from 'wouter';
import type { ImportResult } from '../../src/trace/types.ts';
import { toRunHref } from '../shell/links.ts';

/** Exactly one of `result` and `error` is set. */
export interface FileOutcome {
  name: string;
  result?: ImportResult;
  error?: string;
}

async function uploadFile(file: File): Promise<FileOutcome> {
  const { name } = file;
  try {
    const response = await fetch('/api/files', { method: 'POST', body: file });
    const body: unknown = await response.json();
    return response.ok ? { name, result: body as ImportResult } : { name, error: (body as Error).message };
  } catch (error) {
    return { name, error: (error as Error).message };
  }
}

/** Uploads OTLP files. For a single file with one run and no warning, it navigates to that run. */
export function useFileUpload(): {
  uploadFiles(this: void, files: FileList | null): void;
  dismiss(this: void): void;
  outcomes: FileOutcome[];
} {
  const [, navigate] = useLocation();
  const [outcomes, setOutcomes] = useState<FileOutcome[]>([]);

  async function upload(files: File[]): Promise<void> {
    const finished: FileOutcome[] = [];
    for (const file of files) {
      finished.push(await uploadFile(file));
      setOutcomes([...finished]);
    }
    const { runs = [], warnings = [] } = finished[0]?.result ?? {};
    if (files.length === 1 && runs.length === 1 && warnings.length === 0) navigate(toRunHref(runs[0]!.id));
  }

  return { uploadFiles: (files) => void upload([...(files ?? [])]), dismiss: () => setOutcomes([]), outcomes };
}
