// The parts of Brat's client that the plugin uses, for `tsc`. This file is never served.

/** A document as Brat's server sends it. The client adds `collection` and `document`. */
interface BratDocument {
  collection: string;
  document: string;
  text: string;
  /** Ours, for the patch in client.py. */
  rightToLeft?: boolean;
  token_offsets: [start: number, end: number][];
  entities: [id: string, type: string, fragments: [start: number, end: number][]][];
  attributes: [id: string, name: string, target: string, value: string | true][];
  comments: [target: string, kind: string, text: string][];
  normalizations: [id: string, type: string, target: string, database: string, key: string, words: string][];
  relations: [id: string, type: string, arguments: [role: string, target: string][]][];
  events: [id: string, trigger: string, arguments: [role: string, target: string][]][];
  equivs: string[][];
}

/** A document as Brat's client has laid it out. */
interface BratLayout {
  chunks: { from: number; to: number; row: { hasAnnotations: boolean } }[];
  spans: Record<string, BratSpan>;
}

interface BratSpan {
  fragments: { group: SVGElement; highlightPos?: { x: number; y: number } }[];
  incoming: unknown[];
  outgoing: unknown[];
  attributes: Record<string, unknown>;
  attributeText: string[];
}

/** A node in a collection's tree of entity types. `null` is a separator. */
interface BratType {
  type: string;
  labels?: string[];
  bgColor?: string;
  fgColor?: string;
  hotkey?: string;
  unused?: boolean;
  children?: (BratType | null)[];
}

/** The arguments in the page's address. */
interface BratArguments {
  focus?: (string | number)[][];
  edited?: unknown[];
}

interface BratReply {
  exception?: string | true;
  messages?: unknown[];
  /** Only from the sidecar: the edit was refused because a colleague has decided otherwise. */
  disputed?: boolean;
}

declare const dispatcher: {
  on(event: string, host: null, handler: (...values: unknown[]) => void): void;
  post(event: string, values?: unknown[], returns?: "all"): unknown;
  post(delay: number, event: string): unknown;
};
declare const head: { ready(callback: () => void): void; ready(script: string, callback: () => void): void };
/** Only the sidecar's copy of the page has it. */
declare var startBrat: (() => void) | undefined;
declare const WebFont: { load(config: { custom: object }): void };
declare const jQuery: {
  ajaxPrefilter(
    filter: (
      request: { data: string; timeout: number; error(): void; success(answer: BratReply): void },
      given: object,
      reply: { done(use: (answer: BratReply) => void): void },
    ) => void,
  ): void;
};
