/** The parts of a Lottie file that expressions reach. Times are in frames. */
declare namespace Lottie {
  /** Whether it is closed, its points, and the tangents into and out of each. */
  interface Path {
    c?: boolean;
    v: number[][];
    i: number[][];
    o: number[][];
  }

  /** A text, beside which is its style. */
  interface Text {
    t: string;
  }

  /** One end of an easing, for all axes or for each. */
  interface Handle {
    x: number | number[];
    y: number | number[];
  }

  interface Keyframe {
    t: number;
    /** Old exporters leave it out of the last keyframe, and give an `e` to the one before. */
    s?: Value | Text;
    e?: Value | Text;
    /** Whether it holds. */
    h?: number | boolean;
    i?: Handle;
    o?: Handle;
    /** The tangents of a motion path. */
    ti?: number[];
    to?: number[];
  }

  interface Property {
    k: Value | Keyframe[];
    /** Its expression. */
    x?: string;
    ix?: number;
    /** Not Lottie's: the host numbers the properties that it wants baked. */
    number?: number;
    /** Only a `Split` has one. */
    s?: undefined;
  }

  /** A position with a property for each axis. */
  interface Split {
    s: true;
    x?: Property;
    y?: Property;
  }

  interface Named {
    nm?: string;
    /** The name that is the same in every language. */
    mn?: string;
    ix?: number;
  }

  /** What keeps properties under keys that depend on its kind. */
  interface Holder extends Named {
    [key: string]: unknown;
    p?: Property | Split;
  }

  interface Transform extends Holder {
    a?: Property;
    s?: Property;
    r?: Property;
    rz?: Property;
  }

  interface Shape extends Holder {
    ty: string;
    /** A group's items. */
    it?: Shape[];
    /** A repeater's transform. */
    tr?: Transform;
  }

  /** An effect, or one of its controls. */
  interface Effect extends Named {
    ty?: number;
    ef?: Effect[];
    v?: Property | number;
  }

  /** Exporters write the same one as a number or as text. */
  type Id = number | string;

  interface Layer extends Named {
    ty: number;
    ind?: Id;
    parent?: Id;
    refId?: Id;
    ip?: number;
    op?: number;
    st?: number;
    sr?: number;
    tm?: Property;
    w?: number;
    h?: number;
    sw?: number;
    sh?: number;
    ks?: Transform;
    shapes?: Shape[];
    ef?: Effect[];
    masksProperties?: Holder[];
    t?: { d?: Property };
  }

  interface Composition extends Named {
    id?: Id;
    layers: Layer[];
  }

  /** A picture or a sound. */
  interface Media {
    id?: Id;
    layers?: undefined;
  }

  interface Animation extends Composition {
    ip?: number;
    op: number;
    w: number;
    h: number;
    assets?: (Composition | Media)[];
  }
}
