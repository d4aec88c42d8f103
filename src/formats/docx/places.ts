import type { Place } from "../../core/fixture.js";
import { paragraph, type Writer } from "./writer.js";

const styled = (style?: string) => (writer: Writer, payload: string) => writer.inBody(paragraph(style), payload);

export const PLANTERS: Partial<Record<Place, (writer: Writer, payload: string) => void>> = {
  body: styled(),
  comment: (writer, payload) => writer.inComment(payload),
  hidden: styled("<w:vanish/>"),
  alt: (writer, payload) => writer.inAltText(payload),
  white: styled('<w:color w:val="FFFFFF"/>'),
  // In half points.
  tiny: styled('<w:sz w:val="2"/>'),
  metadata: (writer, payload) => writer.inProperties(payload),
  header: (writer, payload) => writer.inMargin("header", payload),
  footer: (writer, payload) => writer.inMargin("footer", payload),
  table: (writer, payload) => writer.inTable(payload),
  invisible: styled(),
};
