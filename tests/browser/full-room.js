// A club of 64, with 32 waiting and 12 boards under way.
const SURNAMES = `青柳 あおやぎ,石塚 いしづか,上原 うえはら,大河内 おおこうち,柏木 かしわぎ,久保寺 くぼでら,小金井 こがねい,真田 さなだ,
瀬戸口 せとぐち,高瀬 たかせ,戸倉 とくら,野々村 ののむら,藤代 ふじしろ,望月 もちづき,柳 やなぎ,和久井 わくい`;
const GIVEN_NAMES = "宗一 そういち,文代 ふみよ,巌 いわお,澄江 すみえ";

const split = (names) => names.split(/,\s*/).map((name) => name.split(" "));
const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

const WAITING = range(25, 32);
const PAIRS = range(0, 12).map((board) => (board % 2 ? [board + 1, board + 13] : [board + 1, 23 - board]));
export const ABSENT = range(57, 8);

export async function fillTheRoom(server) {
  await server.api("/club", { language: "ja", name: "ことり囲碁クラブ" }, "PATCH");
  const names = split(GIVEN_NAMES).flatMap((given) => split(SURNAMES).map((surname) => [surname, given]));
  const row = ([surname, given], index) => `${index + 1},${surname[0]} ${given[0]},${surname[1]} ${given[1]},${260 - 3 * index}`;
  await server.api("/imports?source=roster", `会員番号,氏名,ふりがな,持ち点\n${names.map(row).join("\n")}\n`);
  await resetTheRoom(server);
}

/** Puts the games, the boards and the people back as they were. */
export async function resetTheRoom(server) {
  for (const game of (await server.api("/games")).items) await server.api(`/games/${game.id}`, undefined, "DELETE");
  const { boards, present } = await server.api("/room");
  const isOf = (board, pair) => pair.includes(board.black.id) && pair.includes(board.white.id);
  for (const board of boards.filter((board) => !PAIRS.some((pair) => isOf(board, pair)))) {
    await server.api(`/room/boards/${board.id}`, undefined, "DELETE");
  }
  for (const [a, b] of PAIRS.filter((pair) => !boards.some((board) => isOf(board, pair)))) await server.api("/room/boards", { a, b });
  for (const { member } of present.filter(({ member }) => member.id >= ABSENT[0])) {
    await server.api(member.id > ABSENT.at(-1) ? `/members/${member.id}` : `/room/present/${member.id}`, undefined, "DELETE");
  }
  const isWaiting = (id) => present.some(({ member, state }) => member.id === id && state === "waiting");
  for (const id of WAITING.filter((id) => !isWaiting(id))) await server.api(`/room/present/${id}`, {}, "PUT");
}
