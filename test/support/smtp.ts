import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

const refusal = (responseCode) => Object.assign(new Error("Refused"), { responseCode });

/**
 * A local mail server that wants a login. `letters` holds what it accepted, parsed. It answers
 * with each code in `refusals` in turn before it accepts again, and never while `stalled`.
 */
export async function startSmtp() {
  const smtp = { letters: [], refusals: [], attempts: 0, stalled: false, password: "p@ss/word" };
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === smtp.password ? done(null, { user: username }) : done(refusal(535)),
    async onData(stream, { envelope }, done) {
      const raw = await buffer(stream);
      smtp.attempts++;
      if (smtp.stalled) return;
      if (smtp.refusals.length > 0) return done(refusal(smtp.refusals.shift()));
      const recipients = envelope.rcptTo.map(({ address }) => address);
      smtp.letters.push({ ...(await PostalMime.parse(raw)), recipients });
      done();
    },
  });
  // A client that hangs up mid-letter is an error event.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.server.address();
  return Object.assign(smtp, {
    env: {
      RADAR_SMTP_URL: `smtp://radar:${encodeURIComponent(smtp.password)}@127.0.0.1:${port}`,
      RADAR_MAIL_FROM: "Radar <radar@example.com>",
    },
    close: () => new Promise((resolve) => server.close(resolve)),
  });
}
