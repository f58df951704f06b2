// What passes between the wizard and the view. The other side is app/wizard/src/view/messages.rs.

/** A node of the engine's tree. Parents come before their children. */
type TreeNode =
  | { id: number; parent: number; name: string; namespace?: string; attributes?: [string, string][] }
  | { id: number; parent: number; text: string }
  | { id: number; parent: number; comment: true };

interface Tree {
  root: number;
  /** Whether the page has stylesheets, and all are missing. */
  unstyled: boolean;
  nodes: TreeNode[];
}

/** A position in a text node, in UTF-16 units. */
interface Caret {
  node: number;
  offset: number;
}

type Place = { nodes: [number, number] } | { text: [Caret, Caret] };

/** Outlines that look alike. */
interface Series {
  /** For each its first node, the offset there, its last node and the offset there. Whole nodes have -1. */
  places: number[];
  look:
    | "record" | "inferred" | "clicked" | "rejected" | "label" | "spotlight" | "hover"
    | "block" | "tinted" | "moved" | "renamed";
  colour: string;
  caption?: string;
  /** Whether the author may reject them. */
  is_guess?: boolean;
}

/** How far a page is scrolled, how far it can be, and how far it would be to bring each anchor into sight. */
interface Position {
  at: number;
  end: number;
  stops: (number | null)[];
}

type Instruction =
  | { do: "outline" | "spotlight" | "point"; series: Series[] }
  | { do: "steer"; at: [number, number]; click: boolean }
  | { do: "aim"; colour: string; caption: string | null }
  | { do: "hide"; nodes: number[] }
  | { do: "shade"; on: boolean }
  | { do: "scroll"; pages: number }
  | { do: "anchor"; nodes: number[] }
  | ({ do: "follow" } & Position)
  | { do: "survey" };

/** Left, top, right and bottom. */
type Edges = [number, number, number, number];

type ViewReport =
  | { is: "shown" | "left" }
  | { is: "hovered"; node: number }
  | { is: "picked"; node: number; caret: Caret | null; to: Caret | null; at: [number, number]; menu: boolean }
  | { is: "beneath"; nodes: number[] }
  | { is: "crossed"; place: Place; record: boolean }
  | ({ is: "scrolled" } & Position)
  | { is: "surveyed"; texts: [string, Edges][]; outlines: [string, Edges][] };

interface Window {
  ipc: { postMessage(message: string): void };
  wrapsmith(instruction: Instruction): void;
}
