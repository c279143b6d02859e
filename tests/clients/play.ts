// Plays a game through a client that is generated from the document. The test puts api.d.ts here.

import createClient from "openapi-fetch";
import type { paths } from "./api.js";
import { type Play, score } from "./onedie.js";

type Events = paths["/v1/games/{id}/events"]["get"]["responses"][200];

export async function play(baseUrl: string): Promise<string> {
  const api = createClient<paths>({ baseUrl });
  const typed = await api.POST("/v1/rolls/parse", {
    body: "2 3 1",
    bodySerializer: (text) => text,
    headers: { "Content-Type": "text/plain" },
  });
  // Neither `dice` nor the other house rules are given, though each has a default.
  const { data: game, error } = await api.POST("/v1/games", {
    body: { variant: "runs", house_rules: { rolls_per_player: 3 } },
  });
  if (error) throw new Error(error.detail);

  const request = {
    params: { path: { id: game.id } },
    headers: { Authorization: `Bearer ${game.keys.host}` },
  };
  for (const { value } of typed.data?.rolls ?? []) {
    await api.POST("/v1/games/{id}/rolls", { ...request, body: { value } });
  }
  const refused = await api.POST("/v1/games/{id}/rolls", request);

  const stream = await api.GET("/v1/games/{id}/events", { ...request, parseAs: "stream" });
  let text = "";
  for await (const chunk of stream.data ?? []) {
    text += new TextDecoder().decode(chunk);
    if (text.includes("\n\n")) break;
  }
  const last: Events["content"]["text/event-stream"] = JSON.parse(text.split("data: ")[1]);
  return `${last.status} ${last.players[0].score} ${refused.error?.code}`;
}

export function misspelt(api: ReturnType<typeof createClient<paths>>) {
  // @ts-expect-error: the types must be strict enough to catch this.
  return api.POST("/v1/score", { body: { variant: "rnus" } });
}

export async function withOurPackage(api: ReturnType<typeof createClient<paths>>, play: Play) {
  await api.POST("/v1/games", { body: play });
  await api.POST("/v1/games", { body: { variant: "runs", rolls: score(play).rolls } });
  const frozen = { variant: "runs", players: ["A"], rolls: [1, { value: 2 }] } as const;
  const kind: "opening" | "turn" | undefined = score(frozen).next?.kind;
  // @ts-expect-error: a frozen Play is checked too.
  score({ ...frozen, variant: "rnus" } as const);
  return kind;
}
