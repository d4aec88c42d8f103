import path from "node:path";
import { isDynamicPattern } from "tinyglobby";
import { UsageError } from "../../core/errors.js";
import { isObject, type Json } from "../../core/json.js";
import { addTo, editFile } from "../../suite/edit-yaml.js";
import { expand, resolveFrom, shownPath } from "../../suite/paths.js";
import { writeNew } from "../../suite/starter.js";
import { readText, YamlFile } from "../../suite/yaml-file.js";

/** A config's text, with additions that are written only once they are known to load. */
export class ConfigDraft {
  text: string;
  private readonly before: string;
  private readonly data: Record<string, unknown>;

  constructor(readonly file: string) {
    this.before = this.text = readText(file);
    const { data } = new YamlFile(file, this.text);
    this.data = isObject(data) ? data : {};
  }

  get hasRoutes(): boolean {
    const { routes } = this.data;
    return isObject(routes) ? Object.keys(routes).length > 0 : routes !== undefined && routes !== null;
  }

  /** The text as it would be with these routes. */
  withRoutes(routes: Json): string {
    return addTo(this.text, ["routes"], routes) ?? this.text;
  }

  /** Returns whether it could: see `addTo`. */
  add(at: readonly string[], added: object, comment?: string): boolean {
    const edited = addTo(this.text, at, JSON.parse(JSON.stringify(added)) as Json, comment);
    this.text = edited ?? this.text;
    return edited !== undefined;
  }

  /**
   * The file for new seeds: the first that the config names in its own folder, else one in the folder of a glob.
   * Seeds elsewhere may be another checkout's.
   */
  seedsFile(): { file: string; isListed: boolean } {
    const dir = path.dirname(this.file);
    const isOwn = (name: string) => !/^\.\.|node_modules/.test(path.relative(dir, resolveFrom(dir, name)));
    const own = this.seedEntries().filter(isOwn);
    const named = own.find((name) => !isDynamicPattern(name));
    const inGlob = own
      .map((name) => name.replace("**/", "").replace("*", "generated"))
      .find((name) => !isDynamicPattern(name));
    const listed = named ?? inGlob;
    return { file: resolveFrom(dir, listed ?? "seeds.yaml"), isListed: listed !== undefined };
  }

  /** Makes an empty seeds file for a suite that has none. If it has others, a missing one is reported as a typing slip. */
  startSeeds(): void {
    const { file, isListed } = this.seedsFile();
    const isBare = this.seedEntries().every((name) => !expand(path.dirname(this.file), name).length);
    if (this.data.agent && isListed && isBare) writeNew(file, "");
  }

  listSeeds(): void {
    const { file, isListed } = this.seedsFile();
    if (!isListed && !this.add(["seeds"], [path.basename(file)]))
      throw new UsageError({
        file: shownPath(this.file),
        message: 'add a file of this folder to "seeds", for the new seeds.',
      });
  }

  write(): void {
    if (this.text !== this.before) editFile(this.file, () => this.text);
  }

  private seedEntries(): string[] {
    const { seeds = ["seeds.yaml"] } = this.data;
    return Array.isArray(seeds) ? seeds.filter((name) => typeof name === "string") : [];
  }
}
