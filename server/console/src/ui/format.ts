import type { Box3, Vector3 } from "three";
import type { Yield } from "#v1/types";
import type { Material } from "#v1/world";
import { metresPerVoxel } from "../space";

const shortNumber = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const cubicMetresPerYield = (metresPerVoxel / 2) ** 3;

export function formatNumber(value: number): string {
  return shortNumber.format(value);
}

/** Such as `1 edit` or `1,200 edits`. */
export function formatCount(count: bigint | number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

export function formatMetres(voxels: number): string {
  return `${(voxels * metresPerVoxel).toLocaleString("en", { maximumFractionDigits: 1 })} m`;
}

export function formatDistance(voxels: number): string {
  const metres = Math.round(voxels * metresPerVoxel);
  return metres < 1000 ? `${metres} m` : `${formatNumber(metres / 1000)} km`;
}

/** Such as `56, 32, -180`. */
export function formatVoxel(position: Vector3): string {
  return position.toArray().map(Math.round).join(", ");
}

/** As a world file takes it, such as `[56.5, 32, -180.1]`. */
export function formatPoint(position: Vector3): string {
  const numbers = position.toArray().map((along) => Number(along.toFixed(1)));
  return `[${numbers.join(", ")}]`;
}

export function formatBox({ min, max }: Box3): string {
  return `${formatPoint(min)} to ${formatPoint(max)}`;
}

/** Formats a volume that is given in the units of a yield as cubic metres. */
export function formatVolume(units: bigint | number): string {
  return `${formatNumber(Number(units) * cubicMetresPerYield)} m³`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${formatNumber(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** The time of day for today, and otherwise the date. */
export function formatTime(microseconds: bigint): string {
  const time = new Date(Number(microseconds / 1000n));
  return time.toDateString() === new Date().toDateString()
    ? time.toLocaleTimeString([], { hourCycle: "h23", timeStyle: "medium" })
    : time.toLocaleString([], { hourCycle: "h23", dateStyle: "short", timeStyle: "short" });
}

export function materialName(material: Material | undefined): string {
  return material?.name.replaceAll("_", " ") ?? "rock";
}

/** Such as `4.2 m³ stone, 0.1 m³ iron ore`, largest first. Empty if there is none. */
export function formatVolumes(yields: Yield[], kind: "dug" | "added", palette: Material[]): string {
  return yields
    .map((each) => ({ id: each.material, volume: Math.abs(Number(each[kind])) }))
    .filter(({ volume }) => volume > 0)
    .sort((first, second) => second.volume - first.volume)
    .map(({ id, volume }) => {
      const name = materialName(palette.find((material) => material.id === id));
      return `${formatVolume(volume)} ${name}`;
    })
    .join(", ");
}
