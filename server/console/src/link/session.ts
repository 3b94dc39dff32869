import { equals } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { batch, computed, signal } from "@preact/signals-core";
import type { Box3 } from "three";
import type { ScatterLayer } from "#v1/scatter";
import type { Cursor } from "#v1/types";
import {
  type Agent,
  type GetWorldInfoResponse,
  GetWorldInfoResponseSchema,
  type Material,
  type SpawnPoint,
  type Stratum,
  type WorldConfiguration,
} from "#v1/world";
import { toBox } from "../space";
import { poll } from "../timing";
import { api, token } from "./api";
import { codeOf, explain } from "./failures";

/** The scopes that the console uses. docs/access.md describes them. */
export type Scope =
  | "view"
  | "past"
  | "log"
  | "edit"
  | "any_material"
  | "heal"
  | "preview"
  | "upload"
  | "undo"
  | "rollback"
  | "routes"
  | "moderate"
  | "revise";

/** What a world file says. A revision may change any of it. */
interface Design {
  name: string;
  strata: Stratum[];
  spawns: SpawnPoint[];
  palette: Material[];
  scatter: ScatterLayer[];
  agents: Agent[];
  lodCount: number;
  radiusTiles: number;
}

export interface World extends Design {
  id: bigint;
  /** The author that the token names, or empty on a server that asks for no token. */
  author: string;
  scopes: string[];
  /** The limits that apply to this client, by the names of their settings. */
  limits: Partial<Record<string, number>>;
  /** If set, the token may edit, query and look only from in here. */
  area?: Box3;
}

export interface Link {
  /** It is `locked` without a good token, and `barred` with one that the server turns away. */
  state: "connecting" | "online" | "offline" | "locked" | "barred";
  reason?: string;
}

type LogPlace = Pick<Cursor, "sequence" | "chain">;

/** The user is told when an answer takes this long. */
const lateSeconds = 2;

function steadyMicroseconds(): bigint {
  return BigInt(Math.round(1000 * performance.now()));
}

function toDesign(configuration: WorldConfiguration | undefined): Design {
  return {
    name: configuration?.name ?? "",
    strata: configuration?.strata ?? [],
    spawns: configuration?.spawns ?? [],
    palette: configuration?.palette ?? [],
    scatter: configuration?.scatter ?? [],
    agents: configuration?.agents ?? [],
    lodCount: configuration?.streaming?.lodCount ?? 1,
    radiusTiles: configuration?.streaming?.radius ?? 2,
  };
}

function toWorld({ identity, configuration, access }: GetWorldInfoResponse): World {
  return {
    ...toDesign(configuration),
    id: identity?.worldId ?? 0n,
    author: access?.author ?? "",
    scopes: access?.scopes ?? [],
    limits: access?.limits ?? {},
    area: access?.area && toBox(access.area),
  };
}

/**
 * What the console knows of the server, which it asks every second. A browser has six connections
 * for all its tabs on one host, so only the view is a stream.
 */
export class Session {
  readonly link = signal<Link>({ state: "connecting" });
  readonly isOnline = computed(() => this.link.value.state === "online");
  /** For how long the server has kept a call waiting, or 0 if it answers promptly. */
  readonly silentSeconds = signal(0);
  /**
   * Replaced only when the world, its settings or the token's rights change. It is absent while the
   * server refuses the token.
   */
  readonly liveWorld = signal<World | undefined>();
  /** `liveWorld` with the design of the terrain that is shown, which may be from the past. */
  readonly world = computed((): World | undefined => {
    const world = this.liveWorld.value;
    const shown = this.shownConfiguration.value;
    return world && shown ? { ...world, ...toDesign(shown) } : world;
  });
  /**
   * The configuration of the terrain shown. The view stream sets it once the log has a revision.
   */
  readonly shownConfiguration = signal<WorldConfiguration | undefined>();
  /** Rises when the server turns out to have another log: another world's, or a restored one. */
  readonly logNumber = signal(0);
  /** The newest entry known. */
  readonly head = signal(0n);
  /**
   * A key that changes with the log and with the token's rights. After it changes, data that was
   * read earlier must no longer be shown.
   */
  readonly viewer = computed(() => {
    const { author, scopes } = this.world.value ?? {};
    return JSON.stringify([this.logNumber.value, author, scopes]);
  });
  /** The author of the last token that the server accepted. It is kept after that token expires. */
  readonly lastAuthor = signal("");
  /** The past state being shown, if any. */
  readonly past = computed(() => (this.allows("past") ? this.wantedPast.value : undefined));
  /** Why `serve --dev` is not serving the world file as it was last saved. */
  readonly worldError = signal("");

  private readonly wantedPast = signal<bigint | undefined>();
  /** The server's clock minus this page's monotonic clock. */
  private clockOffsetMicroseconds = 0n;
  private lastInfo?: GetWorldInfoResponse;
  /** The position in the log of the entry `head`. */
  private cursor?: LogPlace;

  constructor() {
    token.subscribe(poll(() => this.refresh(), 1000));
  }

  allows(scope: Scope): boolean {
    return this.world.value?.scopes.includes(scope) ?? false;
  }

  /** Why something such as `Banning` cannot be done, or empty. */
  obstacleTo(subject: string, ...scopes: Scope[]): string {
    const missing = scopes.find((scope) => !this.allows(scope));
    return missing ? `${subject} needs a token with the ${missing} scope.` : "";
  }

  obstacleToModerate(subject: string): string {
    const inArea = this.world.value?.area ? `${subject} needs a token with no area.` : "";
    return this.obstacleTo(subject, "moderate") || inArea;
  }

  /** By the server's clock, since the Unix epoch. */
  get nowMicroseconds(): bigint {
    return steadyMicroseconds() + this.clockOffsetMicroseconds;
  }

  /** Options for reading the live world. A node that lags behind this page refuses such a read. */
  get newest(): { minSequence: bigint } {
    return { minSequence: this.head.peek() };
  }

  /** Options for reading the state that is shown. */
  get shown(): { atSequence?: bigint; minSequence: bigint } {
    const atSequence = this.past.peek();
    return atSequence === undefined ? this.newest : { atSequence, minSequence: atSequence };
  }

  /** Shows the world after an entry, or with none the live world. */
  showPast(sequence: bigint | undefined): void {
    const isBeyondLog = this.lastInfo && sequence !== undefined && sequence > this.head.peek();
    this.wantedPast.value = isBeyondLog ? undefined : sequence;
  }

  /** Advances `head` to an entry that a view or a receipt has reported, if that entry is newer. */
  witness(place: LogPlace | undefined): void {
    if (place && (!this.cursor || place.sequence > this.cursor.sequence)) {
      this.cursor = { sequence: place.sequence, chain: place.chain };
      this.head.value = place.sequence;
    }
  }

  private async refresh(): Promise<void> {
    let seconds = 0;
    const timer = setInterval(() => {
      this.silentSeconds.value = ++seconds >= lateSeconds ? seconds : 0;
    }, 1000);
    try {
      const { info, isRestored } = await this.ask();
      batch(() => {
        this.take(info, isRestored);
      });
    } catch (error) {
      batch(() => {
        this.fail(error);
      });
    }
    clearInterval(timer);
    this.silentSeconds.value = 0;
  }

  private fail(error: unknown): void {
    const refusals: Partial<Record<Code, Link["state"]>> = {
      [Code.Unauthenticated]: "locked",
      [Code.PermissionDenied]: "barred",
    };
    const state = refusals[codeOf(error)];
    if (state && this.world.value) {
      this.liveWorld.value = undefined;
      this.wantedPast.value = undefined;
    }
    this.setLink({ state: state ?? "offline", reason: explain(error) });
  }

  /**
   * Fetches the world's info. A shorter log does not prove a restore, since a node may be lagging
   * behind its store, so this sends the cursor and lets the server decide.
   */
  private async ask(): Promise<{ info: GetWorldInfoResponse; isRestored: boolean }> {
    const onHeader = (headers: Headers): void => {
      this.worldError.value = decodeURIComponent(headers.get("Voxelforge-World-Error") ?? "");
    };
    const infoFor = (cursor?: LogPlace): Promise<GetWorldInfoResponse> =>
      api.world.getWorldInfo({ cursor }, { onHeader, timeoutMs: 20_000 });
    try {
      return { info: await infoFor(this.cursor), isRestored: false };
    } catch (error) {
      const isRestored = codeOf(error) === Code.FailedPrecondition;
      if (!isRestored && codeOf(error) !== Code.Unavailable) {
        throw error;
      }
      return { info: await infoFor(), isRestored };
    }
  }

  private take(info: GetWorldInfoResponse, isRestored: boolean): void {
    const { lastInfo } = this;
    const isOtherLog = isRestored || info.identity?.worldId !== lastInfo?.identity?.worldId;
    if (isOtherLog) {
      this.logNumber.value++;
      this.cursor = undefined;
    }
    this.witness(info.head);
    this.clockOffsetMicroseconds = info.timeMicroseconds - steadyMicroseconds();
    // Clear the fields that change all the time. The rest changes only with the world or the token.
    info.head = undefined;
    info.timeMicroseconds = 0n;
    const isSame = lastInfo && !isOtherLog && equals(GetWorldInfoResponseSchema, info, lastInfo);
    if (!isSame || !this.world.value) {
      this.liveWorld.value = toWorld(info);
      this.shownConfiguration.value = undefined;
    }
    this.lastInfo = info;
    this.lastAuthor.value = info.access?.author ?? "";
    // A link may have asked for the past before the log was known.
    this.showPast(isOtherLog && lastInfo ? undefined : this.past.value);
    this.setLink({ state: "online" });
  }

  private setLink(link: Link): void {
    if (link.state !== this.link.value.state || link.reason !== this.link.value.reason) {
      this.link.value = link;
    }
  }
}
