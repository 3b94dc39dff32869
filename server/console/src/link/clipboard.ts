import { batch, signal } from "@preact/signals-core";
import { type Box3, Vector3 } from "three";
import { toBoxMessage } from "../space";
import { api } from "./api";
import { Failure, retried } from "./failures";
import type { Outbox } from "./outbox";
import type { Session } from "./session";

/** What a paste needs to know of a prefab. Lengths are in voxels. */
export interface Asset {
  hash: bigint;
  halfExtents: Vector3;
  /** The anchor's height above the prefab's bottom. */
  anchorHeight: number;
}

const stampHeaderBytes = 18;
const mostStampBytes = 1 << 20;

export function isStamp(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, 3)) === "VFS";
}

/**
 * A stamp's lowest and highest sample positions, relative to its anchor. They are read from the
 * header that docs/formats.md describes.
 */
export function cornersOf(stamp: Uint8Array): [Vector3, Vector3] {
  const header = new DataView(stamp.buffer, stamp.byteOffset);
  const [first, counts] = [4, 10].map((offset) =>
    new Vector3().fromArray([0, 2, 4].map((axis) => header.getInt16(offset + axis, true))),
  );
  return [first, counts.add(first).subScalar(1)];
}

/**
 * Holds the current prefab. An upload stays in the log for good, so it is made only for pasting.
 */
export class Clipboard {
  /** The bytes of the prefab's stamp file. */
  readonly stamp = signal<Uint8Array | undefined>();
  /** Set once the prefab has been uploaded, and so can be pasted. */
  readonly asset = signal<Asset | undefined>();

  constructor(
    private readonly session: Session,
    private readonly outbox: Outbox,
  ) {
    session.logNumber.subscribe(() => (this.asset.value = undefined));
  }

  async copy(box: Box3): Promise<void> {
    const request = { box: toBoxMessage(box), read: this.session.shown };
    this.hold((await retried(() => api.queries.copyTerrain(request))).stamp);
  }

  /** Throws if the file is plainly no prefab. The server checks the rest when it is uploaded. */
  async load(file: File): Promise<void> {
    const hasSize = file.size >= stampHeaderBytes && file.size <= mostStampBytes;
    const bytes = new Uint8Array(hasSize ? await file.arrayBuffer() : []);
    if (!isStamp(bytes)) {
      throw new Failure(
        `The file ${file.name} is not a prefab, which is a stamp of at most 1 MiB.`,
      );
    }
    this.hold(bytes);
  }

  /** Makes the prefab an asset of the world. That needs no scope if it is one already. */
  async upload(): Promise<void> {
    const stamp = this.stamp.value;
    if (!stamp || this.asset.value) {
      return;
    }
    const { asset: hash } = await this.outbox.submit({ case: "asset", value: stamp });
    if (this.stamp.value === stamp) {
      const [low, high] = cornersOf(stamp);
      this.asset.value = { hash, anchorHeight: -low.z, halfExtents: high.max(low.negate()) };
    }
  }

  private hold(stamp: Uint8Array): void {
    batch(() => {
      this.stamp.value = stamp;
      this.asset.value = undefined;
    });
  }
}
