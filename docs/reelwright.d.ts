// The API of Reelwright's `run_script`. This file is written from the code by `UPDATE_DOCS=1 cargo test the_reference`.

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

// ## The document's keys

/** Text with an expression in it, which can stand for any value. */
type Template = `${string}{{${string}`;
/** Pixels, or text such as "50%", "4vmin" or "100% - 2em". */
type Length = number | string;
/** Seconds, or text such as "end - 0.5", "50%" or "intro.end". */
type Time = number | string;
/** [x, y], or a place such as "center" or "top-right". */
type Point = Length[] | string;
/** A name such as "ease-out-cubic", "spring" or "hold", or the four numbers of a cubic Bézier. */
type Easing = string | number[];
type Frames<T> = (Step & { time: Time; value: T })[];
/** A constant, keyframes or an expression. */
type Animated<T> = T | Frames<T> | { keyframes: Frames<T>; loop?: boolean | "alternate" } | { expr: string };
/** An element as a document has it. */
type Source = Plain | (({ type: "use"; ref: string } | { type: "import"; file?: string; source?: object | string }) & Partial<Omit<AllKeys, "type">>);

type Plain =
  | ({ type: "group" } & PlainId0 & PlainX1 & PlainTrimStart2 & PlainRingOut3 & PlainViewBox4 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainFontFamily8)
  | ({ type: "stack" } & PlainId0 & PlainX1 & PlainTrimStart2 & PlainRingOut3 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainFontFamily8 & PlainDirection9)
  | ({ type: "sequence" } & PlainId0 & PlainX1 & PlainTrimStart2 & PlainRingOut3 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainFontFamily8)
  | ({ type: "text" } & PlainId0 & PlainX1 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainFontFamily8 & PlainText10 & PlainMaxLines11)
  | ({ type: "captions" } & PlainId0 & PlainX1 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainFontFamily8 & PlainMaxLines11 & PlainWords12)
  | ({ type: "image" } & PlainId0 & PlainX1 & PlainFill5 & PlainStroke6 & PlainBackground7 & PlainSrc13 & PlainFit14 & PlainPalette15)
  | ({ type: "video" } & PlainId0 & PlainX1 & PlainTrimStart2 & PlainStroke6 & PlainBackground7 & PlainSrc13 & PlainFit14 & PlainTrimEnd16)
  | ({ type: "audio" } & PlainId0 & PlainTrimStart2 & PlainSrc13 & PlainTrimEnd16)
  | ({ type: "rect" } & PlainId0 & PlainX1 & PlainFill5 & PlainStroke6 & PlainBorderRadius17 & PlainTrim18)
  | ({ type: "ellipse" } & PlainId0 & PlainX1 & PlainFill5 & PlainStroke6 & PlainTrim18)
  | ({ type: "path" } & PlainId0 & PlainX1 & PlainViewBox4 & PlainFill5 & PlainStroke6 & PlainBorderRadius17 & PlainTrim18 & PlainD19)
  | ({ type: "shape" } & PlainId0 & PlainX1 & PlainViewBox4 & PlainFill5 & PlainItems20);

interface PlainId0 {
  /** A unique name that edits and times refer to. A stored document gets one for each element. */
  id?: string;
  /** A label for people. It changes nothing. */
  name?: string;
  /** Keeps its space and time, but is not seen or heard. */
  hidden?: boolean | Template;
  /** Rules of the checker that it, and all that is in it, break on purpose. */
  allow?: "off-canvas" | "cut-off" | "overflow" | "broken-word" | "overlap" | "covered" | "too-small" | "unsafe-area" | "low-contrast" | "too-fast" | "placeholder" | "upscaled" | "stretched" | "never-seen" | "after-end" | "unfinished" | "blank" | "dead-time" | "loop-seam" | "flashing" | "clipping" | "quiet" | "sound-cut-off" | "platform-limit" | "off-brand" | Template | ("off-canvas" | "cut-off" | "overflow" | "broken-word" | "overlap" | "covered" | "too-small" | "unsafe-area" | "low-contrast" | "too-fast" | "placeholder" | "upscaled" | "stretched" | "never-seen" | "after-end" | "unfinished" | "blank" | "dead-time" | "loop-seam" | "flashing" | "clipping" | "quiet" | "sound-cut-off" | "platform-limit" | "off-brand" | Template)[];
  /** When it starts, in its parent's clock. Default 0. In a sequence it follows its sibling instead. */
  time?: Time;
  /** How long it lasts. Default: until its parent ends; for a clip, or a container in a sequence, its content's length. */
  duration?: Time;
  /** When it ends, in its parent's clock, in place of `duration`. */
  end?: Time;
  /** Its share of the time left over in a sequence, or of the space left over in a stack. */
  grow?: number | string;
  /** On a sequence, how each child gives way to the next. On a child of one, how it comes in. */
  transition?: TransitionKeys | string;
  /** Makes one copy for each item of a list, or so many copies. In them `i` counts from 0, and `n` is how many. */
  for_each?: any;
  /** The name of the item in each copy. Default `item`. */
  as?: string;
  /** Leaves it out unless this is true. It then takes no space or time. */
  if?: any;
  /** Keys to change under a condition: `[{"if": "aspect > 1", "set": {"direction": "row"}}]`. Later ones win. */
  when?: any;
}

interface PlainX1 {
  /** Where its anchor lies, from the parent's left. In a stack, a nudge from its place. */
  x?: Animated<Length>;
  /** Where its anchor lies, from the parent's top. In a stack, a nudge from its place. */
  y?: Animated<Length>;
  /** Its width. */
  width?: Animated<Length>;
  /** Its height. */
  height?: Animated<Length>;
  /** The point of it that `x` and `y` place. Default `top-left`. Without them it goes to the same point of its parent. */
  anchor?: Animated<Point>;
  /** Pins its left edge this far inside the parent's. In a stack, a pinned child is outside the flow. */
  left?: Animated<Length>;
  /** Pins its top edge. */
  top?: Animated<Length>;
  /** Pins its right edge. */
  right?: Animated<Length>;
  /** Pins its bottom edge. */
  bottom?: Animated<Length>;
  /** Shrinks the area that it is placed in, by lengths or to the `safe` area. With no other placement it fills that. */
  inset?: Animated<Length | Length[]>;
  /** The widest it may be. */
  max_width?: Length;
  /** Width over height, when only one of them is given. */
  aspect_ratio?: number | string;
  /** In a stack, its own `align`. */
  align_self?: "stretch" | "start" | "center" | "end" | "baseline" | Template;
  /** In a stack, space kept around it. */
  margin?: Length | Length[];
  /** Moves it by `[x, y]`; `%` is of its own size. */
  translate?: Animated<Point>;
  /** Degrees clockwise. */
  rotation?: Animated<number | string>;
  /** A factor on its size. */
  scale?: Animated<Length | Length[]>;
  /** Degrees of slant, as CSS's `skewX`. */
  skew?: Animated<number | string>;
  /** Turns the axis of the slant, in degrees clockwise. */
  skew_axis?: Animated<number | string>;
  /** The point that it turns and scales about, or `anchor`. Default `center`. */
  pivot?: Animated<Point>;
  /** A motion path: SVG path data, in pixels from the parent's top left, that its pivot is put on. */
  offset_path?: Animated<string>;
  /** How far along that path it is, from 0 to 1. Default: it goes the whole way as its time passes. */
  offset_distance?: Animated<number | string>;
  /** Turns its right side to face along `offset_path`, or else the way that `x`, `y` and `translate` take it. */
  auto_orient?: boolean | Template;
  /** Degrees about its horizontal axis: its top goes away. */
  rotation_x?: Animated<number | string>;
  /** Degrees about its vertical axis: its right side goes away. */
  rotation_y?: Animated<number | string>;
  /** How far away it is seen from; `%` is of its longer side. Default `200%`. */
  perspective?: Animated<Length>;
  /** Whether it is seen from behind. */
  backface_visibility?: "visible" | "hidden" | Template;
  /** Rows of the points in its box that an even grid on it is moved to. Two rows of two pin its corners in perspective, and more bend it smoothly. */
  warp?: Animated<any>;
  /** Repeats its box in every direction, to fill its parent. */
  tile?: boolean | Template;
  /** From 0 to 1. */
  opacity?: Animated<number | string>;
  /** How its colours combine with those behind it. */
  blend_mode?: "normal" | "multiply" | "screen" | "overlay" | "darken" | "lighten" | "color-dodge" | "color-burn" | "hard-light" | "soft-light" | "difference" | "exclusion" | "hue" | "saturation" | "color" | "luminosity" | "plus-lighter" | Template;
  /** A Gaussian blur: the standard deviation, as in CSS's `blur()`. */
  blur?: Animated<Length>;
  /** The way that `blur` spreads. */
  blur_axis?: "both" | "x" | "y" | Template;
  /** Changes its colours, as CSS does: `"grayscale(1) contrast(1.2)"`, or `{"sepia": 0.5}` with amounts that can be animated. There are brightness, contrast, saturate, grayscale, sepia, invert and hue_rotate. */
  filter?: any;
  /** Gives it new colours by its brightness. One tint, or a list to apply in turn. */
  tint?: TintKeys | string | (TintKeys | string)[];
  /** A paint laid over all that it shows, and nothing else. */
  overlay?: Animated<PaintKeys | string>;
  /** One shadow of its outline, or a list. `true` gives a soft one. */
  shadow?: ShadowKeys | string | boolean | (ShadowKeys | string | boolean)[];
  /** Cuts off what lies outside its box. */
  clip?: boolean | Template;
  /** Paths that cut it, combined in order. */
  masks?: MaskKeys | string | (MaskKeys | string)[];
  /** Shows it only where a sibling is. That sibling is then not drawn itself. */
  matte?: MatteKeys | string;
  /** The id of a sibling that it is placed in and moves with. Opacity, time and paint order stay its own. */
  follow?: string;
  /** How it arrives: a preset's name, a motion, or a list of them to combine. */
  enter?: MotionKeys | string | (MotionKeys | string)[];
  /** How it leaves, finishing as it ends. */
  exit?: MotionKeys | string | (MotionKeys | string)[];
  /** What it does all the while. */
  during?: MotionKeys | string | (MotionKeys | string)[];
}

interface PlainTrimStart2 {
  /** Seconds of its content to skip. */
  trim_start?: Time;
  /** How fast its content plays. 0 freezes it, and keyframes make a ramp. Sound keeps its pitch, and is heard wherever the speed is steady. */
  speed?: Animated<number | string>;
  /** Plays the same stretch backwards, in silence. */
  reverse?: boolean | Template;
  /** The time of its content at each moment, in place of `trim_start`, `speed` and `reverse`. */
  remap?: Animated<number | string>;
  /** Its content plays again until its time is up. A sequence's last child gives way to its first, for a seamless loop. */
  loop?: boolean | Template;
}

interface PlainRingOut3 {
  /** Lets the clips in it be heard to their own ends, after it has gone. */
  ring_out?: boolean | Template;
  /** Its children. Later ones paint over earlier ones. */
  elements?: Source[];
}

interface PlainViewBox4 {
  /** The area of its content that is fitted into its box, as in SVG. Without it, coordinates are pixels in the box. To a group's children it is the canvas. */
  view_box?: any;
}

interface PlainFill5 {
  /** The colour of text, shapes and icons. It inherits. Default: white, or near black on a light `background`. */
  fill?: Animated<PaintKeys | string>;
}

interface PlainStroke6 {
  /** The colour of its outline. Around text the outline lies outside the letters; elsewhere it is centred on the edge. */
  stroke?: Animated<PaintKeys | string>;
  /** The width of its outline. Default 4, or `0.05em` around text. */
  stroke_width?: Animated<Length>;
  /** The ends of the line. */
  stroke_linecap?: "butt" | "round" | "square" | Template;
  /** The corners of the line. */
  stroke_linejoin?: "miter" | "round" | "bevel" | Template;
  /** How many widths long a mitred corner may be. Default 4. */
  stroke_miterlimit?: number | string;
  /** Lengths of dashes and gaps, in turn. */
  stroke_dasharray?: Animated<number | string> | (Animated<number | string>)[];
  /** How far into the dashes the line starts. */
  stroke_dashoffset?: Animated<number | string>;
}

interface PlainBackground7 {
  /** Fills its box, behind its content. */
  background?: Animated<PaintKeys | string>;
  /** Rounds its box's corners. `50%` makes a pill or a circle. */
  border_radius?: Animated<Length | Length[]>;
  /** Space between its edge and its content: one length, `[vertical, horizontal]`, or four from the top clockwise. */
  padding?: Animated<Length | Length[]>;
}

interface PlainFontFamily8 {
  /** A built-in family, one from `fonts` or any of Google Fonts; or several with commas between. Default Inter. */
  font_family?: string;
  /** A size, or `fit` for the largest that fits its box without breaking a word. Default `6vmin`. */
  font_size?: Animated<Length>;
  /** Default 400. */
  font_weight?: Animated<number | string>;
  /** Upright or italic. */
  font_style?: "normal" | "italic" | Template;
  /** The distance between lines, in font sizes. Default 1.15. */
  line_height?: Animated<number | string>;
  /** Space added between letters, such as `"-0.02em"`. */
  letter_spacing?: Animated<Length>;
  /** Space added between words, such as `"0.1em"`. */
  word_spacing?: Animated<Length>;
  /** Where lines lie in their box. */
  text_align?: "start" | "left" | "center" | "right" | "end" | "justify" | Template;
  /** A change of case. */
  text_transform?: "none" | "uppercase" | "lowercase" | "capitalize" | Template;
  /** A line under or through it. */
  text_decoration?: "none" | "underline" | "line-through" | Template;
  /** The way that it is read. By default that is the way of its first letter. */
  text_direction?: "auto" | "ltr" | "rtl" | Template;
  /** Places on a variable font's other axes, as in `{"wdth": 75}`. Each can be animated. */
  font_variation_settings?: Record<string, any> | string;
  /** OpenType features, as in `{"tnum": 1, "liga": 0}`. */
  font_feature_settings?: Record<string, any> | string;
}

interface PlainDirection9 {
  /** The axis that children follow. */
  direction?: "column" | "row" | "column-reverse" | "row-reverse" | Template;
  /** Space between children. */
  gap?: Animated<Length>;
  /** Where children lie along the axis. */
  justify?: "start" | "center" | "end" | "space-between" | "space-around" | "space-evenly" | Template;
  /** Where children lie across it. */
  align?: "stretch" | "start" | "center" | "end" | "baseline" | Template;
  /** Starts a new row or column when one is full. */
  wrap?: boolean | Template;
  /** Makes it a grid of so many equal columns, with equal rows, in place of `direction` and `justify`. */
  columns?: number | string;
}

interface PlainText10 {
  /** The words, in which `\n` starts a new line; or a list of runs, as in `["Only ", {"text": "$5", "fill": "gold"}]`. A run takes `fill` and the keys of type. */
  text?: any;
  /** Sets it along a path, in place of wrapping it. */
  text_path?: TextPathKeys | string;
  /** Changes to ranges of its letters, which add up. Animate a range to send a change through the text. */
  animators?: AnimatorKeys | string | (AnimatorKeys | string)[];
  /** Centres its outline on the edges of the letters, over their fill. */
  stroke_over?: boolean | Template;
}

interface PlainMaxLines11 {
  /** The most lines it may take. Text that would need more is set smaller, or else as `text_overflow` says. */
  max_lines?: number | string;
  /** The largest size that `fit` may choose. Default `18vmin`, or no limit when it has a `height`. */
  max_font_size?: Length;
  /** The smallest size that it may be set in to make it fit. */
  min_font_size?: Length;
  /** `balance` evens out the lengths of its lines, and `nowrap` breaks them only at `\n`. */
  text_wrap?: "wrap" | "balance" | "nowrap" | Template;
  /** `ellipsis` cuts off what is past its box or `max_lines`. It then shrinks only if it has `fit` or `min_font_size`. */
  text_overflow?: "visible" | "ellipsis" | Template;
  /** A plate behind each line, as wide as the line: a paint, or its keys. */
  line_background?: LineBackgroundKeys | string;
  /** Where it lies in a box that is taller than it. `baseline` stands its first line on the box's top, so that `y` places the baseline. */
  vertical_align?: "top" | "middle" | "bottom" | "baseline" | Template;
}

interface PlainWords12 {
  /** The words, with times in seconds from the element's start. */
  words?: WordKeys | string | (WordKeys | string)[];
  /** An SRT or VTT file, in place of `words`. Its cues show as they are, unless `style`, `max_words` or `max_chars` is given. */
  src?: string;
  /** How they follow the speech: one of the caption styles among the presets. Default `color`. */
  style?: string;
  /** The colour that marks the spoken word. Default yellow, or red for a plate behind it. */
  highlight?: Animated<PaintKeys | string>;
  /** The most words shown at once. Default 4, unless `max_chars` is given. */
  max_words?: number | string;
  /** The most characters shown at once, spaces included. */
  max_chars?: number | string;
  /** A longer silence, or the end of a sentence, starts a new group, and a group stays this long. Default 0.5. 0 turns all that off. */
  pause?: Time;
}

interface PlainSrc13 {
  /** A path, a URL, a `data:` URI, `media:NAME` from the library, or for an image `icon:NAME` or `art:NAME`. */
  src?: string;
}

interface PlainFit14 {
  /** Whether it is cropped, letterboxed or stretched to the box. */
  fit?: "cover" | "contain" | "fill" | "none" | Template;
  /** The point of the picture to keep as near the middle of the crop as it can be, such as `["70%", "30%"]`. */
  focus?: Animated<Point>;
  /** In place of `focus`, where it lies in its box, as in CSS: `"left"`, or `["100%", "0%"]`. */
  object_position?: Animated<Point>;
}

interface PlainPalette15 {
  /** For `art:NAME`: up to four colours from dark to light, in place of its own. One gives a silhouette. */
  palette?: Animated<PaintKeys | string> | (Animated<PaintKeys | string>)[];
}

interface PlainTrimEnd16 {
  /** The time in the source at which it stops. */
  trim_end?: Time;
  /** The ranges of the source to play, one after another, as in `[[12.4, 33.1], [36, 60.3]]`. */
  keep?: any | (any)[];
  /** From 0 (silent) to 1 (unchanged, the default), or in decibels, as `"-12dB"`. */
  volume?: Animated<number | string>;
  /** Brings the file to this loudness in LUFS, before `volume`: -16 suits speech, and -30 music under it. Near silence is left alone. */
  loudness?: number | string;
  /** Seconds over which its sound rises. */
  fade_in?: Time;
  /** Seconds over which its sound falls, before it or the video ends. */
  fade_out?: Time;
}

interface PlainBorderRadius17 {
  /** The radius of its corners. */
  border_radius?: Animated<Length | Length[]>;
}

interface PlainTrim18 {
  /** Draws only part of its length. */
  trim?: TrimKeys | string;
}

interface PlainD19 {
  /** SVG path data. Keyframes morph from one to the next. */
  d?: Animated<string>;
  /** Its coordinates run from 0 to 100 across the box and down it, so it stretches while its lines keep their width. */
  stretch?: boolean | Template;
  /** Which parts of a path that crosses itself are inside. */
  fill_rule?: "nonzero" | "evenodd" | Template;
}

interface PlainItems20 {
  /** Paths, paints and modifiers. A paint or a modifier acts on every path after it, in nested groups too; later items draw on top. */
  items?: ItemSource | (ItemSource)[];
}

type ItemSource =
  | ({ type: "group" } & ItemSourceItems0 & ItemSourceRotation1 & ItemSourceOpacity2)
  | ({ type: "rect" } & ItemSourceCenter3 & ItemSourceSize4 & ItemSourceBorderRadius5)
  | ({ type: "ellipse" } & ItemSourceCenter3 & ItemSourceSize4)
  | ({ type: "star" } & ItemSourceRotation1 & ItemSourceCenter3 & ItemSourcePoints6)
  | ({ type: "path" } & ItemSourceD7)
  | ({ type: "fill" } & ItemSourceOpacity2 & ItemSourceFill8)
  | ({ type: "stroke" } & ItemSourceOpacity2 & ItemSourceStroke9)
  | ({ type: "trim" } & ItemSourceStart10)
  | ({ type: "round" } & ItemSourceBorderRadius5)
  | ({ type: "offset" } & ItemSourceAmount11)
  | ({ type: "merge" } & ItemSourceMode12)
  | ({ type: "repeat" } & ItemSourceCopies13)
  | ({ type: "zigzag" } & ItemSourceAmount14)
  | ({ type: "pucker" } & ItemSourceAmount15);

interface ItemSourceItems0 {
  /** Paths, paints and modifiers. A paint or a modifier acts on every path after it, in nested groups too; later items draw on top. */
  items?: ItemSource | (ItemSource)[];
  /** Moves it by `[x, y]`; `%` is of its own size. */
  translate?: Animated<Point>;
  /** A factor on its size. */
  scale?: Animated<Length | Length[]>;
  /** Degrees of slant, as CSS's `skewX`. */
  skew?: Animated<number | string>;
  /** Turns the axis of the slant, in degrees clockwise. */
  skew_axis?: Animated<number | string>;
  /** The point that it turns and scales about, or `anchor`. Default `center`. */
  pivot?: Animated<Point>;
  /** A motion path: SVG path data, in pixels from the parent's top left, that its pivot is put on. */
  offset_path?: Animated<string>;
  /** How far along that path it is, from 0 to 1. Default: it goes the whole way as its time passes. */
  offset_distance?: Animated<number | string>;
  /** Turns its right side to face along `offset_path`, or else the way that `x`, `y` and `translate` take it. */
  auto_orient?: boolean | Template;
  /** The point of the group that lies at `translate`, and that it turns and scales about. */
  anchor?: Animated<Point>;
}

interface ItemSourceRotation1 {
  /** Degrees clockwise. */
  rotation?: Animated<number | string>;
}

interface ItemSourceOpacity2 {
  /** From 0 to 1. */
  opacity?: Animated<number | string>;
  /** How its colours combine with those behind it. */
  blend_mode?: "normal" | "multiply" | "screen" | "overlay" | "darken" | "lighten" | "color-dodge" | "color-burn" | "hard-light" | "soft-light" | "difference" | "exclusion" | "hue" | "saturation" | "color" | "luminosity" | "plus-lighter" | Template;
}

interface ItemSourceCenter3 {
  /** Its centre. Default: the centre of the element. */
  center?: Animated<Point>;
}

interface ItemSourceSize4 {
  /** Its width and height. Default: the element's. */
  size?: Animated<Point>;
  /** Runs anticlockwise, which matters to trims, dashes and holes. */
  reverse?: boolean | Template;
}

interface ItemSourceBorderRadius5 {
  /** The radius of its corners. */
  border_radius?: Animated<Length | Length[]>;
}

interface ItemSourcePoints6 {
  /** How many points it has. Default 5. */
  points?: Animated<number | string>;
  /** From the centre to a point; `%` is of the element's shorter side. Default `50%`. */
  radius?: Animated<Length>;
  /** From the centre to a dent. Without it the star is a polygon. */
  inner_radius?: Animated<Length>;
  /** How round the points are, from 0 to 1. */
  roundness?: Animated<number | string>;
  /** How round the dents are. */
  inner_roundness?: Animated<number | string>;
  /** Runs anticlockwise. */
  reverse?: boolean | Template;
}

interface ItemSourceD7 {
  /** SVG path data. Keyframes morph from one to the next. */
  d?: Animated<string>;
  /** Its coordinates run from 0 to 100 across the box and down it, so it stretches while its lines keep their width. */
  stretch?: boolean | Template;
}

interface ItemSourceFill8 {
  /** The colour of text, shapes and icons. It inherits. Default: white, or near black on a light `background`. */
  fill?: Animated<PaintKeys | string>;
  /** Which parts of a path that crosses itself are inside. */
  fill_rule?: "nonzero" | "evenodd" | Template;
}

interface ItemSourceStroke9 {
  /** The colour of its outline. Around text the outline lies outside the letters; elsewhere it is centred on the edge. */
  stroke?: Animated<PaintKeys | string>;
  /** The width of its outline. Default 4, or `0.05em` around text. */
  stroke_width?: Animated<Length>;
  /** The ends of the line. */
  stroke_linecap?: "butt" | "round" | "square" | Template;
  /** The corners of the line. */
  stroke_linejoin?: "miter" | "round" | "bevel" | Template;
  /** How many widths long a mitred corner may be. Default 4. */
  stroke_miterlimit?: number | string;
  /** Lengths of dashes and gaps, in turn. */
  stroke_dasharray?: Animated<number | string> | (Animated<number | string>)[];
  /** How far into the dashes the line starts. */
  stroke_dashoffset?: Animated<number | string>;
}

interface ItemSourceStart10 {
  /** Where the kept part starts, from 0 to 1. */
  start?: Animated<number | string>;
  /** Where it ends. Animate this from 0 to 1 to draw a line on. */
  end?: Animated<number | string>;
  /** Slides the kept part along; 1 is once round. */
  offset?: Animated<number | string>;
  /** Treats several paths as one long path, from the last to the first. */
  together?: boolean | Template;
}

interface ItemSourceAmount11 {
  /** How many pixels each path after it grows by, or shrinks by if negative. Default 10. */
  amount?: Animated<number | string>;
  /** The corners that growing opens up. */
  linejoin?: "miter" | "round" | "bevel" | Template;
  /** How many amounts long a mitred corner may be. Default 4. */
  miterlimit?: Animated<number | string>;
}

interface ItemSourceMode12 {
  /** How the paths after it become one. `subtract` takes the others from the first, and `join` keeps all their lines. */
  mode?: "union" | "subtract" | "intersect" | "exclude" | "join" | Template;
  /** Counts from the last path, so that `subtract` takes the others from that. */
  reverse?: boolean | Template;
}

interface ItemSourceCopies13 {
  /** How many times the items after it are drawn, up to 1000. Default 3. */
  copies?: Animated<number | string>;
  /** How many steps the first copy has taken. */
  offset?: Animated<number | string>;
  /** The move of one step. */
  translate?: Animated<Point>;
  /** The turn of one step, in degrees clockwise. */
  rotation?: Animated<number | string>;
  /** The factor of one step. */
  scale?: Animated<Length | Length[]>;
  /** The point that copies turn and scale about. Default: the centre of the element. */
  pivot?: Animated<Point>;
  /** The opacity of the first copy's own paints. */
  start_opacity?: Animated<number | string>;
  /** That of the last copy's. */
  end_opacity?: Animated<number | string>;
  /** Puts each copy under the one before. */
  reverse?: boolean | Template;
}

interface ItemSourceAmount14 {
  /** How many pixels each ridge reaches from the path. Default 10. */
  amount?: Animated<number | string>;
  /** How many peaks and dips lie between two vertices. Default 5. */
  ridges?: Animated<number | string>;
  /** Makes waves of them. */
  smooth?: boolean | Template;
}

interface ItemSourceAmount15 {
  /** The share of the way to their middle that the vertices go while the curves swell. Negative makes spikes. Default 0.5. */
  amount?: Animated<number | string>;
}

interface RootKeys {
  /** The version of the format: 1. */
  reelwright?: number | string;
  /** The width in pixels. Default: the platform's, or 1920. */
  width?: number | string;
  /** The height in pixels. Default: the platform's, or 1080. */
  height?: number | string;
  /** Where it will be shown, which sets the size and the safe area. */
  platform?: "vertical" | "reels" | "tiktok" | "shorts" | "feed" | "square" | "youtube" | Template;
  /** The area that its elements are placed in. At any size it is fitted into the canvas and centred, not laid out anew. */
  view_box?: any;
  /** Frames a second. Default 30. */
  fps?: number | string;
  /** The language and region that numbers, money and dates are written for, such as `de-DE`. Default `en-US`. */
  locale?: string;
  /** A label for people. */
  name?: string;
  /** How long it lasts. Default: until its last element ends. Sound counts only when nothing else has a length. */
  duration?: Time;
  /** What lies behind everything. Default: transparent in a PNG, and otherwise black. */
  background?: Animated<PaintKeys | string>;
  /** Makes each `during` cycle fit the length a whole number of times, so that the end runs into the start. */
  loop?: boolean | Template;
  /** Font files to use beside the built-in families. */
  fonts?: FontKeys | string | (FontKeys | string)[];
  /** Defaults for its renders. */
  output?: OutputKeys | string;
  /** Rules of the checker that it breaks on purpose. */
  allow?: "off-canvas" | "cut-off" | "overflow" | "broken-word" | "overlap" | "covered" | "too-small" | "unsafe-area" | "low-contrast" | "too-fast" | "placeholder" | "upscaled" | "stretched" | "never-seen" | "after-end" | "unfinished" | "blank" | "dead-time" | "loop-seam" | "flashing" | "clipping" | "quiet" | "sound-cut-off" | "platform-limit" | "off-brand" | Template | ("off-canvas" | "cut-off" | "overflow" | "broken-word" | "overlap" | "covered" | "too-small" | "unsafe-area" | "low-contrast" | "too-fast" | "placeholder" | "upscaled" | "stretched" | "never-seen" | "after-end" | "unfinished" | "blank" | "dead-time" | "loop-seam" | "flashing" | "clipping" | "quiet" | "sound-cut-off" | "platform-limit" | "off-brand" | Template)[];
  /** The colour of text, shapes and icons. It inherits. Default: white, or near black on a light `background`. */
  fill?: Animated<PaintKeys | string>;
  /** A built-in family, one from `fonts` or any of Google Fonts; or several with commas between. Default Inter. */
  font_family?: string;
  /** A size, or `fit` for the largest that fits its box without breaking a word. Default `6vmin`. */
  font_size?: Animated<Length>;
  /** Default 400. */
  font_weight?: Animated<number | string>;
  /** Upright or italic. */
  font_style?: "normal" | "italic" | Template;
  /** The distance between lines, in font sizes. Default 1.15. */
  line_height?: Animated<number | string>;
  /** Space added between letters, such as `"-0.02em"`. */
  letter_spacing?: Animated<Length>;
  /** Space added between words, such as `"0.1em"`. */
  word_spacing?: Animated<Length>;
  /** Where lines lie in their box. */
  text_align?: "start" | "left" | "center" | "right" | "end" | "justify" | Template;
  /** A change of case. */
  text_transform?: "none" | "uppercase" | "lowercase" | "capitalize" | Template;
  /** A line under or through it. */
  text_decoration?: "none" | "underline" | "line-through" | Template;
  /** The way that it is read. By default that is the way of its first letter. */
  text_direction?: "auto" | "ltr" | "rtl" | Template;
  /** Places on a variable font's other axes, as in `{"wdth": 75}`. Each can be animated. */
  font_variation_settings?: Record<string, any> | string;
  /** OpenType features, as in `{"tnum": 1, "liga": 0}`. */
  font_feature_settings?: Record<string, any> | string;
  /** The name of a saved brand kit, or a kit itself. Its values are there as `{{brand.accent}}` and so on. */
  brand?: Record<string, any> | string;
  /** Names for `{{ }}` and expressions, each a plain value or a declaration. */
  variables?: Record<string, any> | string;
  /** Named elements for `use`, each with `variables` of its own if it wants them. */
  components?: Record<string, any> | string;
  /** Named times, for use wherever a time goes. */
  markers?: Record<string, any> | string;
  /** Keys to change under a condition: `[{"if": "aspect > 1", "set": {"direction": "row"}}]`. Later ones win. */
  when?: any;
  /** Its children. Later ones paint over earlier ones. */
  elements?: Source[];
}

interface Step {
  /** Seconds from the element's start, or a time such as `"end-0.5"` or `"50%"`. */
  time?: Time;
  /** The curve of the change from this keyframe to the next. Default `linear`. */
  easing?: Easing;
  /** For points and scales, a different curve for the y axis. */
  easing_y?: Easing;
  /** For points, bends the way to the next keyframe: a Bézier handle, in pixels from this point. */
  handle_out?: Point;
  /** The other handle of that curve, in pixels from the next keyframe's point. */
  handle_in?: Point;
}

type Holder = Plain | ItemSource | RootKeys | { ref?: string } | AnimatorKeys | FontKeys | LineBackgroundKeys | MaskKeys | MatteKeys | MotionKeys | OutputKeys | PaintKeys | PoseKeys | ShadowKeys | TextPathKeys | TintKeys | TransitionKeys | TrimKeys | WordKeys;
type KeyOf<T> = T extends unknown ? keyof T : never;
type ValueOf<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;
/** Every key of the format, with all that it takes anywhere. */
type AllKeys = { [Key in KeyOf<Holder>]: ValueOf<Holder, Key> };

interface AnimatorKeys {
  /** What the range counts. `character` counts spaces too. */
  by?: "letter" | "character" | "word" | "line" | Template;
  /** Where the range starts, from 0 to 1. Default 0. */
  start?: Animated<number | string>;
  /** Where it ends. Default: the end of the text. */
  end?: Animated<number | string>;
  /** Slides the range along. */
  offset?: Animated<number | string>;
  /** Those three count pieces from 0, rather than shares of the text. */
  indexed?: boolean | Template;
  /** How its strength runs across the range. A ramp stays full beyond its high end. */
  shape?: "square" | "ramp-up" | "ramp-down" | "triangle" | "round" | "smooth" | Template;
  /** For `square`, the share of a piece over which an edge of the range takes it. Default 1. */
  smoothness?: Animated<number | string>;
  /** From -1 to 1: how gently the strength leaves none. */
  ease_low?: Animated<number | string>;
  /** Likewise, how gently it comes to full. */
  ease_high?: Animated<number | string>;
  /** Takes the pieces in a shuffled order. */
  random?: boolean | Template;
  /** A factor on its strength. Default 1. */
  amount?: Animated<number | string>;
  /** Moves letters by `[x, y]`; `%` is of the font size. */
  translate?: Animated<Point>;
  /** Moves them the opposite way, before they are turned and scaled. */
  anchor?: Animated<Point>;
  /** A factor on their size. */
  scale?: Animated<Length | Length[]>;
  /** Degrees clockwise. */
  rotation?: Animated<number | string>;
  /** Degrees of slant. */
  skew?: Animated<number | string>;
  /** A factor on their opacity. */
  opacity?: Animated<number | string>;
  /** The colour that they take. */
  fill?: Animated<PaintKeys | string>;
  /** The colour that their outline takes. */
  stroke?: Animated<PaintKeys | string>;
  /** Added to the width of their outline. */
  stroke_width?: Animated<Length>;
  /** Added between them. Lines keep their breaks. */
  letter_spacing?: Animated<Length>;
  /** Added blur. */
  blur?: Animated<Length>;
  /** What they turn and scale as part of: about the middle of its baseline. The last animator's counts for all. */
  grouping?: "letter" | "word" | "line" | "whole" | Template;
  /** Moves that point; `%` is of the width of that part and of the font size. */
  pivot?: Animated<Point>;
}

interface FontKeys {
  /** A TTF, OTF, TTC, WOFF or WOFF2 file. */
  src?: string;
  /** The name to use in `font_family`. Default: the font's own. In a collection, it also chooses the family. */
  family?: string;
  /** The weight that it stands for. Default: the font's own. */
  weight?: number | string;
  /** The style that it stands for. Default: the font's own. */
  style?: "normal" | "italic" | Template;
}

interface LineBackgroundKeys {
  /** Their paint. */
  fill?: Animated<PaintKeys | string>;
  /** The space around the letters: one length, or `[vertical, horizontal]`. Default `["0.1em", "0.3em"]`. */
  padding?: Length | Length[];
  /** The radius of their corners. Default `0.2em`. */
  border_radius?: Length;
  /** Neighbouring edges that differ by less than this share of the text's width are made one. Default 0.03. */
  even?: number | string;
  /** Keeps them at rest while the text moves in pieces. */
  still?: boolean | Template;
}

interface MaskKeys {
  /** The path, in pixels from the element's top left. */
  d?: Animated<string>;
  /** How it joins the masks before it. */
  mode?: "add" | "subtract" | "intersect" | "difference" | Template;
  /** Takes the outside of the path. */
  invert?: boolean | Template;
  /** How fully it counts. */
  opacity?: Animated<number | string>;
  /** Grows the path by this many pixels, or shrinks it if negative. */
  expand?: Animated<number | string>;
  /** Softens its edge: the standard deviation in pixels. */
  blur?: Animated<number | string>;
}

interface MatteKeys {
  /** The id of the sibling. */
  ref?: string;
  /** Whether its opacity or its brightness counts. */
  mode?: "alpha" | "luma" | Template;
  /** Shows the element where the sibling is not. */
  invert?: boolean | Template;
  /** Shows all of the element before the sibling's time and after it. */
  temporary?: boolean | Template;
}

interface MotionKeys {
  /** The preset's name. */
  preset?: string;
  /** In place of a preset or on top of one: the pose that an `enter` or a `during` starts from. */
  from?: PoseKeys | string;
  /** The pose that an `exit` ends in, or that a `during` drifts or swings to. */
  to?: PoseKeys | string;
  /** Seconds that each piece takes; for `during`, the length of one cycle. */
  duration?: Time;
  /** When it begins, from the element's start. For `exit`, how long before the end it is over. */
  delay?: Time;
  /** For `during`, when it is over. Default: the element's end. */
  end?: Time;
  /** For a `during` that has cycles, the seconds in which it swells at first and dies away at last. */
  ramp?: Time;
  /** Its curve. Default: the preset's own. */
  easing?: Easing;
  /** The pieces that it moves one after another: a container's children, or a text's lines, words or letters. */
  by?: "whole" | "child" | "line" | "word" | "letter" | Template;
  /** Seconds from one piece to the next. Default: what suits the pieces, shortened so that they all start within about a second. */
  stagger?: Time;
  /** In place of `stagger`: the share of a piece's time that the next one runs in too. `duration` is then for them all. */
  overlap?: number | string;
  /** Which piece goes first. */
  order?: "forward" | "reverse" | "center" | "random" | Template;
  /** Which way it travels, for presets that do. */
  direction?: any;
  /** How strong it is. The list of presets says what this means for each. */
  amount?: Length;
  /** The point of its box that it turns, grows or opens from. */
  origin?: Point;
  /** The colour of a wipe's band or an iris's ring. Default white. */
  color?: string;
  /** `false` leaves out the preset's own fade. */
  fade?: boolean | Template;
  /** Moves what is in a picture's or a group's box, and leaves the box still. */
  within?: boolean | Template;
}

interface OutputKeys {
  /** The format of a render that names none, such as `gif`. */
  format?: string;
  /** x264's rate factor, from 1 to 51. */
  crf?: number | string;
  /** A factor to scale the result by. */
  scale?: number | string;
  /** The time of a JPEG that is written beside a video. */
  poster?: Time;
}

interface PaintKeys {
  /** Its shape. */
  type?: "linear" | "radial" | "conic" | Template;
  /** Colours, evenly spread, or `{"offset": 0.3, "color": "red"}` for each. */
  stops?: Animated<any>;
  /** Degrees clockwise from the top: the direction of a linear gradient (default 180), or where a conic one starts. */
  angle?: Animated<number | string>;
  /** Where a linear gradient starts, in place of `angle`. The centre of the other two. */
  from?: Animated<Point>;
  /** Where a linear gradient ends. A point on a radial one's outer circle. */
  to?: Animated<Point>;
  /** The radius of a radial gradient; `%` is of the longer side. Default: an ellipse through the box's corners. */
  radius?: Animated<Length>;
  /** Moves a radial gradient's brightest point off centre, by this share of the radius. */
  highlight?: Animated<number | string>;
  /** The direction of that move, in degrees from the line to `to`. */
  highlight_angle?: Animated<number | string>;
  /** Whether colour and opacity blend apart, as in SVG, rather than together, as in CSS. */
  separate_alpha?: boolean | Template;
  /** What lies beyond its ends: their colours, or the gradient again. */
  spread?: "pad" | "repeat" | "reflect" | Template;
}

interface PoseKeys {
  /** A factor on its opacity. */
  opacity?: number | string;
  /** A move to the right; `%` is of its own width. */
  x?: Length;
  /** A move down; `%` is of its own height. */
  y?: Length;
  /** A factor on its size. */
  scale?: Length | Length[];
  /** Degrees clockwise. */
  rotation?: number | string;
  /** Degrees about its horizontal axis, in perspective. */
  rotation_x?: number | string;
  /** Degrees about its vertical axis, in perspective. */
  rotation_y?: number | string;
  /** Added blur. */
  blur?: Length;
}

interface ShadowKeys {
  /** Its colour. Default black at 40%. */
  color?: Animated<PaintKeys | string>;
  /** How far right it falls. Default 0. */
  x?: Animated<Length>;
  /** How far down it falls. Default 8. */
  y?: Animated<Length>;
  /** Its softness as in CSS's `box-shadow`, which is twice the standard deviation. Default 24. */
  blur?: Animated<Length>;
  /** A factor on its colour's opacity. */
  opacity?: Animated<number | string>;
  /** Turns the way that it falls, in degrees clockwise. */
  rotation?: Animated<number | string>;
  /** Shows the shadow in place of the element. */
  alone?: boolean | Template;
}

interface TextPathKeys {
  /** The path, in pixels from the element's top left. `text_align` puts the text at its start, middle or end. */
  d?: Animated<string>;
  /** Slides the text along; `%` is of the path's length. */
  offset?: Animated<Length>;
  /** Runs the other way, and so on the other side. */
  reverse?: boolean | Template;
  /** Keeps the letters from turning with the path. */
  upright?: boolean | Template;
  /** Spreads the letters from `offset` to this far before the path's end. */
  spread_to?: Animated<Length>;
}

interface TintKeys {
  /** What black becomes, up to what white does: one colour fills, two are a duotone and three a tritone. At most four. */
  colors?: Animated<PaintKeys | string> | (Animated<PaintKeys | string>)[];
  /** How much of the change is made. Default 1. */
  amount?: Animated<number | string>;
}

interface TransitionKeys {
  /** The transition's name. */
  preset?: string;
  /** Seconds for which the two overlap. The sequence is that much shorter. */
  duration?: Time;
  /** Its curve. Default: the preset's own. */
  easing?: Easing;
  /** Which way it travels, for transitions that do. */
  direction?: any;
  /** How strong it is. The list of presets says what this means for each. */
  amount?: Length;
  /** The point that it turns, grows or opens from. */
  origin?: Point;
  /** The colour of a wipe's band or an iris's ring. Default white. */
  color?: string;
}

interface TrimKeys {
  /** Where the kept part starts, from 0 to 1. */
  start?: Animated<number | string>;
  /** Where it ends. Animate this from 0 to 1 to draw a line on. */
  end?: Animated<number | string>;
  /** Slides the kept part along; 1 is once round. */
  offset?: Animated<number | string>;
  /** Treats several paths as one long path, from the last to the first. */
  together?: boolean | Template;
}

interface WordKeys {
  /** The word. */
  text?: string;
  /** When it starts. */
  start?: Time;
  /** When it ends. */
  end?: Time;
}
