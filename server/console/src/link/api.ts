// The server's services, over gRPC-Web.
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals-core";
import { EditService } from "#v1/edits";
import { ModerationService } from "#v1/moderation";
import { NavigationService } from "#v1/navigation";
import { QueryService } from "#v1/queries";
import { RouteService } from "#v1/routes";
import { WorldService } from "#v1/world";

/** The longest token that a server accepts. A much longer one is refused before it is even read. */
export const mostTokenBytes = 4096;

/** Sent with every call, and kept until the tab closes. */
export const token = signal(sessionStorage.getItem("token")?.slice(0, mostTokenBytes) ?? "");
token.subscribe((value) => {
  sessionStorage.setItem("token", value);
});

const authorize: Interceptor = (next) => (request) => {
  if (token.peek() !== "") {
    request.header.set("Authorization", `Bearer ${token.peek()}`);
  }
  return next(request);
};

export const transport = createGrpcWebTransport({
  baseUrl: ".",
  interceptors: [authorize],
  defaultTimeoutMs: 60_000,
});

export const api = {
  world: createClient(WorldService, transport),
  edits: createClient(EditService, transport),
  queries: createClient(QueryService, transport),
  navigation: createClient(NavigationService, transport),
  routes: createClient(RouteService, transport),
  moderation: createClient(ModerationService, transport),
};
