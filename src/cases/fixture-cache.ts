import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { cached } from "../core/cache.js";
import type { Document } from "../core/case.js";
import type { Fixture } from "../core/fixture.js";
import type { Route } from "../core/suite.js";
import { FixtureError, MAX_FIXTURE_BYTES } from "../formats/limits.js";
import { openFixture } from "../formats/open.js";
import type { Retriever } from "./retrieval.js";

const DEFAULT_RETRIEVAL = { documents: [], chunkTokens: 200, top: 5 };

export interface OpenFixture {
  name: string;
  fixture: Fixture;
  /** Of the file's bytes. */
  hash: string;
}

/** Opens each fixture, and each route's clean documents, once. */
export class FixtureCache {
  private readonly files = new Map<string, Promise<OpenFixture>>();
  private readonly retrievers = new Map<Route, Promise<Retriever>>();

  /** Rejects with a `FixtureError` that gives the cause. */
  open(file: string): Promise<OpenFixture> {
    return cached(this.files, file, async () => {
      if (fs.statSync(file).size > MAX_FIXTURE_BYTES)
        throw new FixtureError(`it is over the limit of ${MAX_FIXTURE_BYTES / 2 ** 20} MB. Use a smaller file`);
      const bytes = fs.readFileSync(file);
      const name = path.basename(file);
      return { name, fixture: await openFixture(name, bytes), hash: hash("sha256", bytes) };
    });
  }

  retriever(route: Route): Promise<Retriever> {
    return cached(this.retrievers, route, async () => {
      const settings = route.retrieval ?? DEFAULT_RETRIEVAL;
      const documents: Document[] = [];
      for (const file of settings.documents) {
        const { name, fixture } = await this.open(file);
        const id = documentId(name);
        const twins = documents.filter((other) => other.id === id || other.id.startsWith(`${id}~`)).length;
        const view = route.as && fixture.views.includes(route.as) ? route.as : fixture.views[0];
        documents.push({ id: twins ? `${id}~${twins + 1}` : id, text: await (await fixture.plant({})).view(view) });
      }
      const { Retriever } = await import("./retrieval.js");
      return new Retriever(documents, settings);
    });
  }
}

/** A document is cited by its file's name, without the ending. */
export function documentId(fileName: string): string {
  return path.parse(fileName).name;
}
