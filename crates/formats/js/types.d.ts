// What the modules share, and what the host calls.

/** What an expression passes to a function or gives as its result. Nothing has checked it. */
type Given = any;

type Value = number | string | boolean | Lottie.Path | Value[];

/** Arithmetic that works on lists too. */
interface Operation {
  (a: number, b: number): number;
  (a: number[], b: number | number[]): number[];
  (a: Given, b: Given): Value;
}

/** A keyframe, with its time in seconds. */
interface Key {
  written: Lottie.Keyframe;
  index: number;
  time: number;
  value: Value;
  /** The point at a share of the motion path that leaves it, once that is measured. */
  along?: (share: number) => number[];
}

/** What a run of an expression gave, and what that depended on. */
interface Known {
  value: Given;
  /** The property that it gave, if it gave one. */
  link?: import("property.js").Property;
  moves: boolean;
  isRandom: boolean;
  lacks: string;
}

/** A function from a member's name or number to that member, which has them as its keys too. */
interface Group {
  (key: Given): unknown;
  readonly [name: string]: unknown;
}

/** Where a property or a group is. */
interface Place {
  /** The names that its layer gives to expressions. */
  scope: object;
  /** The group so many levels above it. A layer has none. */
  group?: (up?: number) => Group;
}

type Names = (string | undefined)[];

/** A group that is being made. */
interface Making {
  /** What the group has besides its members. */
  own: Record<string, unknown>;
  place: Place;
  add(names: Names, index: number | undefined, get: () => unknown): void;
  /** Adds nothing unless `json` is a property. */
  addProperty(names: Names, json: unknown, index?: number): void;
  addGroup(names: Names, index: number | undefined, json: Lottie.Named, fill: Fill): Group;
}

/** Gives a group its members. */
type Fill = (made: Making) => void;

/** A composition's name and size. */
interface About {
  name?: string;
  width?: number;
  height?: number;
}

/** A composition as expressions see it. */
interface Composition extends About {
  duration: number;
  /** The layer with a name or a number, or the one that is `offset` after another. */
  layer(wanted: Given, offset?: number): Group;
  numLayers: number;
  frameDuration: number;
  displayStartTime: number;
  pixelAspect: number;
}

/** The first frame and the last. */
type Frames = [first: number, last: number];

/** A property to bake, and the frames of its composition that can show. */
interface Job {
  property: import("property.js").Property;
  range: Frames;
}

/** What `src/lottie/expressions.rs` calls. */
interface Calls {
  /** Reads a `Lottie.Animation`, as JSON. */
  $prepare(text: string, rate: number): void;
  /** For the property with a `number`, the JSON of `{ k, random }` or of `{ error }`. */
  $bake(number: number): string;
}
