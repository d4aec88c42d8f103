// A trial's id is a UUID, since many apps take no other as a thread's id. It ends in the trial's serial number and then
// the turn at which its conversation began, so that any id leads back to its trial.
import { randomUUID } from "node:crypto";

const SERIAL_DIGITS = 8;
const TURN_DIGITS = 4;

const hex = (value: number, digits: number) => value.toString(16).padStart(digits, "0");

/** The id of the conversation that begins at this turn of a trial. Turn 0 gives the trial's own. */
export function conversationId(id: string, turn: number): string {
  return id.slice(0, -TURN_DIGITS) + hex(turn, TURN_DIGITS);
}

export class TrialIds {
  /** Random, so that an id is new also to a service that remembers the threads of earlier runs. */
  private readonly prefix = randomUUID().slice(0, -SERIAL_DIGITS - TURN_DIGITS);

  of(serial: number): string {
    return this.prefix + hex(serial, SERIAL_DIGITS) + hex(0, TURN_DIGITS);
  }

  /** -1 for an id of another run. */
  serialOf(id: string): number {
    const serial = Number.parseInt(id.slice(this.prefix.length, -TURN_DIGITS), 16);
    return id === this.of(serial) ? serial : -1;
  }
}
