import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, resolve } from "node:path";
import type { SourceFrame } from "@/lib/model/api/run";
import { type Millis, SECOND } from "@/lib/model/time";
import { truncate } from "@/lib/reports/plain-text";
import { type Mention, mentionsIn } from "./mentions";
import { isOwnSource, listProject, type Project } from "./project";

const MAX = { frames: 5, mentions: 100, fileBytes: 2 * 1024 * 1024, lineLength: 400 };
const LINES_AROUND = 4;
const LISTING_LIFETIME = 10 * SECOND;
/** What a logging call says, up to its first placeholder. */
const LITERAL = /["'`]([^"'`%{\\\n]{6,})/g;

/** The source files under one folder, and nothing beyond it. */
export class SourceFolder {
  private listing: { at: Millis; project: Promise<Project> } | undefined;

  constructor(
    private readonly folder: string,
    private readonly editor: string,
  ) {}

  /** The places in this folder that a failure's text names. */
  async framesIn(raw: string, failedAt: Millis | null): Promise<SourceFrame[]> {
    const frames: SourceFrame[] = [];
    for (const mention of mentionsIn(raw).slice(0, MAX.mentions)) {
      const frame = await this.find(mention, raw, failedAt);
      const isListed = frames.some(({ path, line }) => path === frame?.path && line === frame.line);
      if (frame && !isListed && frames.push(frame) === MAX.frames) break;
    }
    return frames;
  }

  private async find({ path, line }: Mention, raw: string, failedAt: Millis | null): Promise<SourceFrame | undefined> {
    if (isAbsolute(path)) return this.read(path, line, failedAt);
    const { files, modules } = await this.project();
    const module = [...modules.keys()]
      .filter((name) => path.startsWith(`${name}/`))
      .sort()
      .at(-1);
    if (module) return this.read(join(modules.get(module) ?? "", path.slice(module.length + 1)), line, failedAt);

    const wanted = join("/", path);
    const alike = path.includes("..") ? [] : files.filter((file) => `/${file}`.endsWith(wanted)).slice(0, MAX.frames);
    const frames = (await Promise.all(alike.map((file) => this.read(file, line, failedAt)))).flatMap(
      (one) => one ?? [],
    );
    // Go's loggers keep only the end of a path, and every library has a controller.go too.
    const fitting = path.endsWith(".go") ? frames.filter((frame) => couldHaveLogged(frame, raw)) : frames;
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  private async read(named: string, line: number, failedAt: Millis | null): Promise<SourceFrame | undefined> {
    try {
      // Judged by where it really is, so that neither `..` nor a link leads out.
      const root = await realpath(this.folder);
      const file = await realpath(resolve(root, named));
      const path = relative(root, file);
      if (path.startsWith("../") || !isOwnSource(path)) return undefined;
      const stats = await stat(file);
      if (!stats.isFile() || stats.size > MAX.fileBytes) return undefined;
      const all = (await readFile(file, "utf8")).trimEnd().split(/\r?\n/);
      if (line > all.length) return undefined;
      const firstLine = Math.max(1, line - LINES_AROUND);
      const lines = all.slice(firstLine - 1, line + LINES_AROUND).map((text) => truncate(text, MAX.lineLength));
      const encoded = file.split("/").map(encodeURIComponent).join("/");
      const editorUrl = this.editor.replaceAll("{path}", encoded).replaceAll("{line}", String(line));
      return { path, line, firstLine, lines, editorUrl, editedSince: failedAt !== null && stats.mtimeMs > failedAt };
    } catch {
      // Most frames are of files that are not on this machine.
      return undefined;
    }
  }

  private project(): Promise<Project> {
    if (!this.listing || Date.now() - this.listing.at > LISTING_LIFETIME)
      this.listing = { at: Date.now(), project: listProject(this.folder) };
    return this.listing.project;
  }
}

function couldHaveLogged({ lines }: SourceFrame, raw: string): boolean {
  return [...lines.join("\n").matchAll(LITERAL)].some(
    ([, words = ""]) => /\w{3}/.test(words) && raw.includes(words.trim()),
  );
}
