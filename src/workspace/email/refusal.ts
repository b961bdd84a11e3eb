import { Refusal } from "../../platform/errors.ts";

/** Why a message was not taken, where the cause is not the message's form or its address. */
export class MailRefusal extends Refusal {
  readonly reason: "relay" | "sender" | "size" | "rate" | "later";

  constructor(reason: MailRefusal["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}
