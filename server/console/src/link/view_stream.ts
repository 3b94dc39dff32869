import type { DescMethodStreaming, DescMethodUnary, MessageInitShape } from "@bufbuild/protobuf";
import { createAsyncIterable } from "@connectrpc/connect/protocol";
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Vector3 } from "three";
import {
  type LoosePiece,
  type StreamViewRequestSchema as Request,
  type StreamViewResponse,
  type StreamViewResponseSchema as Response,
  type TileGroup,
  TileService,
  type ViewStartSchema,
} from "#v1/tiles";
import type { Terrain } from "../scene/terrain";
import { toPoint } from "../space";
import { coalesced, isPageVisible, sleep } from "../timing";
import { transport } from "./api";
import { explain } from "./failures";
import type { Session } from "./session";

// A browser cannot stream a request, so the gateway takes StreamView as a call that opens the view
// and further calls that steer it.
const method = TileService.method.streamView;
const opening: DescMethodStreaming<typeof Request, typeof Response> = {
  ...method,
  methodKind: "server_streaming",
};
const steering: DescMethodUnary<typeof Request, typeof Response> = {
  ...method,
  methodKind: "unary",
};
const viewHeader = "Voxelforge-View";

const tileVoxels = 32;
/** The gateway sends something every second, so this much silence is a dead connection. */
const silenceMilliseconds = 30_000;
const retryMilliseconds = 1000;

/** Keeps the terrain equal to the server's view from the camera, through any loss of connection. */
export class ViewStream {
  /** The state that the terrain shows, once it has every tile that the camera needs. */
  readonly completeAt = signal<bigint | undefined>();
  /**
   * The past state that the terrain last showed completely. Cleared when another state is chosen.
   */
  readonly shownPast = signal<bigint | undefined>();
  /** Why the view is not streaming, or empty. */
  readonly problem = signal("");

  private requestNumber = 0n;
  private failureCount = 0;
  private steer?: () => void;

  constructor(
    private readonly session: Session,
    private readonly terrain: Terrain,
    private readonly viewpoint: ReadonlySignal<Vector3 | undefined>,
    private readonly lodCount: ReadonlySignal<number>,
    private readonly onPieces: (pieces: LoosePiece[]) => void,
  ) {
    // The wanted tiles change only when the camera passes into another level-0 tile.
    const wanted = computed(() => {
      const tile = viewpoint.value?.clone().divideScalar(tileVoxels).floor();
      return tile && [...tile, lodCount.value].join();
    });
    wanted.subscribe(() => {
      this.requestNumber++;
      this.completeAt.value = undefined;
      this.steer?.();
    });

    session.past.subscribe(() => (this.shownPast.value = undefined));
    session.world.subscribe((world) => {
      if (!world?.scopes.includes("view")) {
        terrain.clear();
      }
    });

    const canOpen = computed(
      () => wanted.value !== undefined && isPageVisible.value && session.isOnline.value,
    );
    effect(() => {
      const stop = new AbortController();
      this.completeAt.value = undefined;
      if (canOpen.value && session.liveWorld.value) {
        void this.keepOpen(session.past.value, stop.signal);
      }
      return () => {
        stop.abort();
      };
    });
  }

  private request(
    start?: MessageInitShape<typeof ViewStartSchema>,
  ): MessageInitShape<typeof Request> {
    const position = this.viewpoint.peek();
    return {
      start,
      requestNumber: this.requestNumber,
      viewpoints: position ? [toPoint(position)] : [],
      lodCount: this.lodCount.peek(),
    };
  }

  private async keepOpen(atSequence: bigint | undefined, stop: AbortSignal): Promise<void> {
    const isStopped = (): boolean => stop.aborted;
    while (!isStopped()) {
      const attempt = new AbortController();
      try {
        await this.follow(atSequence, attempt, AbortSignal.any([stop, attempt.signal]));
      } catch (error) {
        if (!isStopped()) {
          // One failure is routine: the server restarted, or this page was too busy to read.
          this.problem.value = ++this.failureCount > 1 ? explain(error) : "";
          this.completeAt.value = undefined;
        }
      }
      attempt.abort();
      await sleep(retryMilliseconds);
    }
  }

  /**
   * Runs one stream. It sends the hashes of the tiles held, so the server sends only the tiles that
   * differ, even if the world is now another.
   */
  private async follow(
    atSequence: bigint | undefined,
    attempt: AbortController,
    ended: AbortSignal,
  ): Promise<void> {
    const fail = (reason?: unknown): void => {
      attempt.abort(reason);
    };
    const firstNumber = this.requestNumber;
    const first = this.request({
      held: this.terrain.held(),
      withProducts: true,
      read: { ...this.session.shown, atSequence },
    });
    const stream = await transport.stream(opening, ended, 0, {}, createAsyncIterable([first]));
    const headers = { [viewHeader]: stream.header.get(viewHeader) ?? "" };
    this.steer = coalesced(async () => {
      await transport.unary(steering, ended, undefined, headers, this.request()).catch(fail);
    }, 50);
    if (this.requestNumber !== firstNumber) {
      this.steer();
    }

    const parts: TileGroup[] = [];
    let watchdog = setTimeout(fail, silenceMilliseconds);
    for await (const response of stream.message) {
      ended.throwIfAborted();
      clearTimeout(watchdog);
      watchdog = setTimeout(fail, silenceMilliseconds);
      this.show(response, parts);
    }
  }

  /** `parts` carries an unfinished group from one response to the next. */
  private show({ groups, complete }: StreamViewResponse, parts: TileGroup[]): void {
    this.failureCount = 0;
    this.problem.value = "";
    for (const part of groups) {
      parts.push(part);
      if (part.revised) {
        this.session.shownConfiguration.value = part.revised.configuration;
      }
      if (!part.continued) {
        this.terrain.apply(parts);
        this.onPieces(parts.splice(0).flatMap(({ pieces }) => pieces));
      }
    }
    if (complete?.cursor && complete.requestNumber === this.requestNumber) {
      this.completeAt.value = complete.cursor.sequence;
      this.shownPast.value = this.session.past.peek();
      this.session.witness(complete.cursor);
    }
  }
}
