// All that a page needs. docs/console-pages.md shows how they fit together.
export * from "../ui/content.tsx";
export * from "../ui/controls.tsx";
export * from "../ui/form.tsx";
export * from "../ui/icon.tsx";
export * from "../ui/meter.tsx";
export * from "../ui/page.tsx";
export * from "./define.ts";
export { field } from "./fields.ts";
export { useView } from "./view.ts";
export * from "./visit.ts";
