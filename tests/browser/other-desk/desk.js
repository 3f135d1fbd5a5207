// Another author's front desk. Its types come from the server's OpenAPI text alone.
import createClient from "openapi-fetch";

/** @typedef {import("./api").components["schemas"]} Schemas */

const settings = new URLSearchParams(location.hash.slice(1));
/** @type {import("openapi-fetch").Client<import("./api").paths>} */
const teai = createClient({
  baseUrl: settings.get("server") ?? "",
  headers: { authorization: `Bearer ${settings.get("token")}` },
});

/** @param {Schemas["HistoryLine"]} line */
const describe = (line) => (line.kind === "game" ? `${line.color} against ${line.opponent.name}` : line.kind);

/** @param {string} winner @param {string} loser */
async function recordAndCorrect(winner, loser) {
  const terms = await teai.GET("/api/v1/handicap", { params: { query: { a: winner, b: loser } } });
  if (terms.error) return `${terms.error.code}: ${terms.error.suggestions?.map((member) => member.name)}`;

  const request = { params: { header: { "Idempotency-Key": "one game" } }, body: { winner, loser } };
  await teai.POST("/api/v1/games", request);
  const { data: game, response } = await teai.POST("/api/v1/games", request);
  if (typeof game !== "object") return "not recorded";

  const params = { path: { id: game.id }, header: { "If-Match": response.headers.get("etag") ?? "unseen" } };
  const corrected = await teai.PATCH("/api/v1/games/{id}", { params, body: { result: "B+R" } });
  const card = await teai.GET("/api/v1/members/{member}/history", { params: { path: { member: winner } } });
  return `${corrected.data?.decided_by}; ${card.data?.items.map(describe).join(", ")}`;
}

document.forms[0].addEventListener("submit", async (event) => {
  event.preventDefault();
  const [winner, loser] = [...document.querySelectorAll("input")].map((input) => input.value);
  const output = document.body.appendChild(document.createElement("output"));
  output.value = await recordAndCorrect(winner, loser).catch((error) => error.name);
});
