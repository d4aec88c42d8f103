/** What a stand-in prints before its use, in base64, when it cannot reach the harness. */
export const RECEIPT = "stand-in-use:";
