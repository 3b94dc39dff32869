// What went wrong with a call, for the code and in a moderator's words.
import { Code, ConnectError } from "@connectrpc/connect";
import { sleep } from "../timing";

/** An error whose message is already in whole sentences for the user. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly code = Code.InvalidArgument,
  ) {
    super(message);
  }
}

/** Plain wording for messages that the server writes for programmers. The first match is used. */
const plainWords: [RegExp, string][] = [
  [/^HTTP 413$/, "The request is too large for the proxy in front of the server."],
  [/^HTTP 50\d$/, "The server cannot be reached."],
  [/^this server needs a token for the world (\w+).*/, "The world $1 needs a token."],
  [/^the token expired.*/, "The token has expired. Enter a new one."],
  [/^the token is for another world.*"(\w+)"$/, "That token is for another world than $1."],
  [/^the token is not valid yet.*/, "That token is not valid yet."],
  [/^the secret that signed.*/, "The token has been withdrawn. Enter a new one."],
  [
    /^(the token is|the token's ("typ"|header)|in the token).*/s,
    "This server does not accept that token. Check that it was copied whole.",
  ],
];

export function codeOf(error: unknown): Code {
  if (error instanceof Failure) {
    return error.code;
  }
  const { code, rawMessage } = ConnectError.from(error);
  return rawMessage === "HTTP 413" ? Code.InvalidArgument : code;
}

/** Whether the same call may well succeed a moment later. A network failure has no code. */
export function isTransient(error: unknown): boolean {
  return [Code.Unknown, Code.Unavailable, Code.DeadlineExceeded].includes(codeOf(error));
}

/** Why a call failed, as a sentence. */
export function explain(error: unknown): string {
  if (error instanceof Failure) {
    return error.message;
  }
  const { code, rawMessage } = ConnectError.from(error);
  const known = plainWords.find(([pattern]) => pattern.test(rawMessage));
  if (known) {
    return rawMessage.replace(...known);
  }
  if (code === Code.Unknown || code === Code.DeadlineExceeded) {
    return `The server ${code === Code.Unknown ? "cannot be reached" : "does not answer"}.`;
  }
  return `${rawMessage.charAt(0).toUpperCase()}${rawMessage.slice(1)}.`;
}

/** Tries a read a few times, since a node of a cluster may be a moment behind. */
export async function retried<T>(read: () => Promise<T>, attemptCount = 4): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (attemptCount === 1 || codeOf(error) !== Code.Unavailable) {
      throw error;
    }
    await sleep(300);
    return retried(read, attemptCount - 1);
  }
}
