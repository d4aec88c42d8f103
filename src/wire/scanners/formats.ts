import { garak } from "./garak.js";
import { promptfoo } from "./promptfoo.js";

export const SCANNER_FORMATS = [garak, promptfoo];
