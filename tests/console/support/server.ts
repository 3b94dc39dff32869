// A real `voxelforge serve`, on loopback.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";

const binary = process.env.VOXELFORGE_BINARY ?? "build/bin/voxelforge";

/** Runs a command to its end and gives its output. Throws if it fails. */
export function voxelforge(words: string[], input = ""): string {
  return execFileSync(binary, words, {
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  }).trim();
}

interface Announcement {
  grpc: string;
  http: string;
  world_id: string;
}

export class Server {
  /** What every command needs in order to reach it. */
  readonly clientOptions: string[];
  private secret: string[] = [];

  private constructor(
    private readonly child: ChildProcess,
    readonly announced: Announcement,
  ) {
    this.clientOptions = ["--server", announced.grpc];
  }

  /** Takes free ports, unless `http` names one. */
  static async start(words: string[], http = "127.0.0.1:0", variables = {}): Promise<Server> {
    const addresses = ["--listen", "127.0.0.1:0", "--http", http];
    const child = spawn(binary, ["serve", ...addresses, ...words], {
      env: { ...process.env, ...variables },
    });
    process.on("exit", () => child.kill());
    let log = "";
    child.stderr.on("data", (text: Buffer) => (log += text.toString()));
    for await (const line of createInterface(child.stdout)) {
      return new Server(child, JSON.parse(line) as Announcement);
    }
    throw new Error(`the server did not start: ${log}`);
  }

  /** The servers of one directory share a secret. Commands reach it as an admin. */
  static async startWithSecret(
    directory: string,
    words: string[],
    variables = {},
  ): Promise<Server> {
    const secret = ["--secret-file", `${directory}/secret`];
    if (!fs.existsSync(secret[1])) {
      fs.writeFileSync(secret[1], voxelforge(["token", "--new-secret"]));
    }
    const server = await Server.start([...words, ...secret], undefined, variables);
    server.secret = secret;
    server.clientOptions.push("--token", server.token("root", "admin", "--ttl", "1d"));
    return server;
  }

  get url(): string {
    return `http://${this.announced.http}/`;
  }

  token(author: string, role: string, ...more: string[]): string {
    const claims = ["--world-id", this.announced.world_id, "--author", author, "--role", role];
    return voxelforge(["token", ...this.secret, ...claims, ...more]);
  }

  run(...words: string[]): string {
    return voxelforge([...words, ...this.clientOptions]);
  }

  /** Submits log lines. */
  edit(...lines: object[]): void {
    const input = lines.map((line) => JSON.stringify(line)).join("\n");
    voxelforge(["edit", "-", ...this.clientOptions], input);
  }

  /** The same for one line, without blocking. */
  async editSoon(line: object): Promise<void> {
    const child = execFile(binary, ["edit", "-", ...this.clientOptions], { timeout: 30_000 });
    child.stdin?.end(JSON.stringify(line));
    await once(child, "exit");
  }

  async whilePaused(act: () => Promise<void>): Promise<void> {
    this.child.kill("SIGSTOP");
    await act().finally(() => this.child.kill("SIGCONT"));
  }

  /** Negative is rock. */
  densities(points: number[][]): number[] {
    const input = points.map((point) => point.join(" ")).join("\n");
    return voxelforge(["density", ...this.clientOptions], input)
      .split("\n")
      .map(Number);
  }

  /** For each `[x, y]`, the height of the first rock under `topZ`, or NaN if none is within 64. */
  heights(places: number[][], topZ: number): number[] {
    const depths = [...Array(64).keys()];
    const all = this.densities(places.flatMap(([x, y]) => depths.map((by) => [x, y, topZ - by])));
    return places.map((_, index) => {
      const column = all.slice(index * depths.length, (index + 1) * depths.length);
      const rock = column.findIndex((density) => density < 0);
      return topZ - rock - column[rock] / (column[rock - 1] - column[rock]);
    });
  }

  log(...filters: string[]): Record<string, unknown>[] {
    const lines = this.run("log", ...filters)
      .split("\n")
      .filter(Boolean);
    return lines.map((line) => JSON.parse(line) as Record<string, unknown>);
  }

  lastBrushes(): Record<string, unknown>[] {
    return this.log().at(-1)?.brushes as Record<string, unknown>[];
  }

  async stop(): Promise<void> {
    if (this.child.kill()) {
      await once(this.child, "exit");
    }
  }
}
