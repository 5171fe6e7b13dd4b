// The API of scripts. `src/reference.rs` reads this file: each declaration is one line, under its comment.

// ## The document

/** The document itself, as a container. `doc.set({duration: 3, "variables.accent": "teal", "markers.drop": 1.5})` */
declare var doc: Handle;
/** The `input` that `run_script` was given. */
declare var input: Record<string, any>;
/** The size, the frame rate and the length that the document comes to. */
declare function canvas(): { width: number; height: number; fps: number; duration: number };
/** Adds an element, written as in a document, on top of the others. `add({type: "ellipse", id: "dot", width: 40, anchor: "center"})` */
declare function add(element: Source, place?: Place): Handle;
/** The element with an id, or a name that only it has. Also `"root"`, `"scene:2"`, `"photo:3"` or a component's name. Throws if there is none. */
declare function get(id: string): Handle;
/** The first element that matches, or null. It looks in components too. `find({type: "text", text: "Sale"})` */
declare function find(query: Query): Handle | null;
/** Every element that matches, in paint order. `findAll("dot*")` */
declare function findAll(query?: Query): Handle[];
/** Puts siblings in a new group where the topmost of them was. Nothing moves unless `keys` say so: it fills their parent, or in a stack or a sequence is one too. Where that would shift something it throws, unless `keys` have a `type`. `group(doc.children, {speed: 2})` */
declare function group(elements: Target[], keys?: Changes): Handle;
/** Makes operations of `edit_document`, such as a finding's `fix`, and returns their notes. */
declare function edit(operations: Operation | Operation[]): string[];
/** Makes a Lottie, dotLottie, SVG, Rive or other document file an editable component, and adds the `use` that shows it, fitted into its box. The path is from the document's base folder. What is left out comes as warnings. `importFile("logo.svg", {width: 300, anchor: "center"})` */
declare function importFile(path: string, keys?: ImportKeys, place?: Place): Handle;
/** The same for a document or a Lottie given as an object, or for JSON or SVG given as text. */
declare function importSource(source: object | string, keys?: ImportKeys, place?: Place): Handle;

// ## Keys

/** An element, or a part of one such as a mask or an item of a shape. */
interface Keyed {
  /** A copy of what is written at a key or a dot path, or undefined. With no key, all of it. `el.get("enter.by")` */
  get(key?: string): any;
  /** Merges keys or dot paths in, as `edit_document` does. null unsets. `el.set({fill: "red", "shadow.blur": 8})`, `el.set("x", 40)` */
  set(keys: Changes | string, value?: unknown): this;
  /** Adds to numbers and lengths, in all their keyframes. What is only implied is measured first. `el.adjust({x: 20, font_size: "-1vmin"})` */
  adjust(amounts: Record<string, number | string>): this;
  /** What is at a dot path, with these same methods. `el.part("masks.0").animate({expand: 40})` */
  part(path: string): Part;
  /** The items of a `shape`, in nested groups too, or only those of one type. They go by their places, so ask again after a list has changed. `el.items("stroke").forEach(item => item.set({stroke_width: 2}))` */
  items(type?: ItemSource["type"]): Part[];
}

// ## Motion

/** Times here are in the element's own clock, and keys may be dot paths such as `"trim.end"`. */
interface Animating {
  /** Writes keyframes that take keys to values; a list is `[x, y]`, and not from and to. Calls chain, each starting where the last one of those keys ended. `el.animate({scale: 1, opacity: 1}, {from: {scale: 0, opacity: 0}, easing: "spring"}).animate({opacity: 0}, {delay: 2})` */
  animate(to: Changes, options?: Tween): this;
  /** Puts one keyframe in its place, instead of any at that time. The last argument is its easing, or its other keys. `el.keyframe("x", 1, 300, "ease-out-back")` */
  keyframe(key: string, time: Time, value: any, step?: Easing | Step): this;
  /** A key's keyframes, with their times in seconds. There are none if it is constant or an expression. */
  keyframes(key: string): (Step & { time: number; value: any })[];
  /** Takes out a key's keyframes from one time to another, or all of them. If none is left, it keeps the value of the last. */
  removeKeyframes(key: string, from?: Time, to?: Time): this;
  /** The dot paths of all its keys that have keyframes, those of its items and masks too. */
  animated(): string[];
  /** What a number, a length, a point, a colour or a path comes to at a time, through keyframes, expressions and variables. Presets do not count. */
  valueAt(key: string, time: Time): any;
  /** Gives an easing to the keyframes of one key, or of all. Holds stay. */
  ease(easing: Easing, key?: string): this;
  /** Has the keyframes of one key, or of all, repeat or run back and forth. Default true. */
  loop(mode?: boolean | "alternate", key?: string): this;
  /** Reverses, stretches and delays its keyframes, in that order. For all that is in a container, set its `speed`, `reverse` or `remap`. */
  retime(options: Retiming): this;
  /** Turns a function of seconds, and of the share of the way, into as few keyframes as follow it. It returns a number or a list of them. `el.bake("y", t => 400 - 300 * Math.abs(Math.cos(t * 6)) * Math.exp(-t))` */
  bake(key: string, value: (time: number, share: number) => number | number[], options?: Baking): this;
}

/** Presets, and motion along a path. */
interface Moving {
  /** Adds a preset to its `enter`. `el.enter("rise", {by: "word", delay: 0.2})` */
  enter(preset: string, options?: MotionKeys): this;
  /** Adds a preset to its `exit`. */
  exit(preset: string, options?: MotionKeys): this;
  /** Adds a preset to its `during`. */
  during(preset: string, options?: MotionKeys): this;
  /** Sends its pivot along SVG path data, in its parent's pixels. By default that takes the rest of its time. `orient` turns it to face the way. */
  moveAlong(d: string, options?: Omit<Tween, "from"> & { orient?: boolean }): this;
}

/** Calls `each` for every item with its delay, so many seconds apart. With no function, it starts each element that much later. `stagger(dots, 0.1, (dot, delay) => dot.enter("pop", {delay}))` */
declare function stagger<T>(items: T[], spacing: number | Spacing, each?: (item: T, delay: number, index: number) => void): T[];
/** An easing as a function from 0 to 1. `easing("ease-out-cubic")(0.5)` */
declare function easing(easing: Easing): (share: number) => number;
/** Blends two numbers, lengths, points, colours or paths as keyframes would. `mix("red", "#00f", 0.25)` */
declare function mix<T extends number | string | (number | string)[]>(from: T, to: T, share: number): T extends number ? number : T extends string ? string : T;
/** A number from 0 to 1, from 0 to `a`, or from `a` to `b`. Like `Math.random`, it gives the same ones in each run with the same `seed`. */
declare function random(a?: number, b?: number): number;
/** SVG path data through points, for `d`. `smooth` curves it. `path([[0, 80], [50, 0], [100, 80]], {smooth: true})` */
declare function path(points: number[][], options?: { closed?: boolean; smooth?: boolean }): string;
/** The point at a share of a path's length, with its direction in degrees and its distance from the start. */
declare function pointOnPath(d: string, share: number): { x: number; y: number; angle: number; distance: number };

// ## Elements

/** An element's place in the document. */
interface Arranging {
  /** Its id. */
  readonly id: string;
  /** Its type, or `"root"` for the document. */
  readonly type: string;
  /** Its `name`, such as that of an imported layer. */
  readonly name: string | undefined;
  /** The container that holds it. The document and a component have none. */
  readonly parent: Handle | null;
  /** What it holds, from back to front. */
  readonly children: Handle[];
  /** For a `use`, the component that it shows. */
  readonly component: Handle | null;
  /** Adds an element to this container. */
  add(element: Source, place?: Omit<Place, "parent">): Handle;
  /** The first element in it, or in the components that it shows, that matches. Null if there is none. */
  find(query: Query): Handle | null;
  /** Every element in it that matches. */
  findAll(query?: Query): Handle[];
  /** Gives it another container or another place in the paint order. Its keys stay as they are. `el.move({index: 0})` sends it to the back. */
  move(place: Place): this;
  /** Takes it out, with all that is in it. If others follow it or refer to its times, set `hidden` instead. */
  remove(): void;
  /** Puts a copy just above it, with some keys changed. The copy has new ids, and the links within it follow them. The two share any components. */
  duplicate(keys?: Changes): Handle;
  /** Makes it a component, a composition that many can share, and returns the `use` that takes its place. `add({type: "use", ref: name})` makes another. */
  toComponent(name: string): Handle;
  /** Gives it copies of its own of the components that it shows, so that they can be changed for it alone. */
  detach(): this;
  /** The colours written in it and in the components that it uses, the commonest first. */
  colors(): { color: string; count: number }[];
  /** Changes each of those colours at once, by a table or a function. They come as `#rrggbb`, and keep their opacity. Returns how many changed. `doc.recolor({"#ff0000": "teal", white: "black"})` */
  recolor(change: Record<string, string> | ((color: string) => string | undefined)): number;
  /** Swaps a colour, a font or a phrase everywhere in it, as `edit_document` does. Throws if there is none. */
  replace(find: string, replacement: string, kind?: "color" | "font" | "text"): this;
}

// ## Measuring and rigs

/** Times here are seconds of the whole video. With none, an element is taken as it starts, with no presets at work. */
interface Rigging {
  /** When it shows. */
  span(): Span;
  /** Where it is on the canvas. A bare text goes by its lines, and a shape, a path or a group with no size by what it paints. Null if it is hidden, or not there at that time. */
  box(time?: number): Box | null;
  /** Where on the canvas a point of it is. `"center"` or `["100%", "50%"]` is of what `box` is around, and pixels are from the top left of its own box. */
  toCanvas(point: Point, time?: number): [number, number];
  /** The other way: a point of the canvas, in pixels from the top left of its own box. */
  fromCanvas(point: number[], time?: number): [number, number];
  /** Has it turn and scale about a point, given as for `toCanvas`, from now on, without moving it. `arm.setPivot(arm.fromCanvas([300, 200]))` */
  setPivot(point: Point, time?: number): this;
  /** Parents it to a sibling, or with null frees it, so that it stays where it is at that time and then moves with the sibling. Its own keys keep their meaning: a hidden element, `ID_link`, takes up the difference. `hand.follow(arm)` */
  follow(leader: Target | null, time?: number): this;
  /** The sibling that it follows. */
  readonly leader: Handle | null;
  /** Moves it to another group, in the same way and at the same times. It takes on what that group passes down, such as opacity and `fill`. */
  moveInPlace(parent: Target, time?: number): this;
}

// ## Looking and exporting

/** An outline of the document or of one element, with ids and times. */
declare function describe(element?: Target): string[];
/** The findings of `validate`, which takes the same options. With a `target`, also what that format cannot hold. */
declare function validate(options?: Variation & { target?: "lottie" | "dotlottie" }): Finding[];
/** Attaches pictures of the document as it is now, as `preview` does: a filmstrip, or stills at `times`. A script can attach 8. */
declare function preview(options?: Variation & { times?: number[]; frames?: number; width?: number }): { times: number[]; findings: Finding[] };
/** Renders or exports the document as it is now, with the options of `render`, once the script has succeeded. The files are in the reply's `assets`. A script can ask 20 times. `render({output: "loader.lottie"})` */
declare function render(options?: Variation & { format?: string; output?: string; overwrite?: boolean; time?: number; width?: number; [option: string]: unknown }): void;
/** Adds a line to the reply's `logs`. So does `console.log`. */
declare function log(...values: unknown[]): void;
/** Adds a line to the reply's `warnings`. So does `console.warn`. */
declare function warn(...values: unknown[]): void;
/** What this reference, or else the manual, has under a name: a function, a type of element, a key or a preset. */
declare function help(name: string): string;
/** The names of all that a script can call, by area. */
declare function methods(): Record<string, string[]>;

// ## Types

/** An element of the document. Results and logs show it as its id. */
interface Handle extends Part, Arranging, Moving, Rigging {}
/** Something in an element that has keys. */
interface Part extends Keyed, Animating {}
/** An element, or what `get` would find it by. */
type Target = Handle | string;
/** An id or a name, in which `*` is any text; a pattern for those; a test; or keys that must all match, where `text` is any part of the words. */
type Query = string | RegExp | ((element: Handle) => unknown) | { id?: string; name?: string; type?: string; text?: string };
/** Where an element goes: `index` counts from the back. Default: on top, in the root or in the container that it is in. */
type Place = { parent?: Target; index?: number; before?: Target; after?: Target };
/** Keys of the document's format, or dot paths into them. */
type Changes = { [Key in keyof AllKeys]?: AllKeys[Key] | null } & { [path: `${string}.${string}`]: unknown };
/** `from` has the values to start from; otherwise they are those that the keys have then. `delay` is added to `time`. Defaults: 0.5 s, `ease-in-out`. */
type Tween = { from?: Changes; time?: Time; delay?: number; duration?: Time; easing?: Easing };
/** `scale: 2` takes twice as long, counted from the first keyframe. `delay` moves its `enter` too. `key` leaves the others alone. */
type Retiming = { reverse?: boolean; scale?: number; delay?: number; key?: string };
/** By default it covers all the element's time, and strays by no more than a `tolerance` of 0.2% of the value's range at any frame. */
type Baking = { time?: Time; duration?: Time; tolerance?: number };
/** Seconds from `each` to the next, or the `total` from first to last, which an `easing` can spread unevenly. */
type Spacing = { each?: number; total?: number; order?: "forward" | "reverse" | "center" | "random"; easing?: Easing };
/** `start` and `end` are in the whole video, and null if it never shows. `time` is its start in its parent's clock. */
type Span = { start: number | null; end: number | null; time: number; duration: number };
/** A rectangle in pixels. */
type Area = { x: number; y: number; width: number; height: number };
/** The upright box around an element. `ink` is tight around what it paints, strokes and shadows too, `lines` around each line of text, and `layout` is its box in its parent's before any transform. */
type Box = Area & { right: number; bottom: number; center: [number, number]; ink: Area | null; lines: Area[]; layout: Area; font_size: number; opacity: number };
/** Keys for the `use`, and what to take from a dotLottie or Rive file. */
type ImportKeys = Changes & { animation?: string; artboard?: string; theme?: string };
/** Values for the document's variables, or another size to lay it out at. */
type Variation = { variables?: Record<string, unknown>; size?: string; platform?: string };
/** An operation of `edit_document`. */
type Operation = { op: "add" | "update" | "delete" | "move" | "replace"; [key: string]: unknown };
/** A fault, or advice. */
type Finding = { rule: string; severity: "error" | "warning" | "note"; path: string; id?: string; time?: number[]; message: string; fix?: Operation[] };

// The rest is as JavaScript has it elsewhere.

interface Console { log(...data: any[]): void; info(...data: any[]): void; debug(...data: any[]): void; warn(...data: any[]): void; error(...data: any[]): void }
declare var console: Console;
