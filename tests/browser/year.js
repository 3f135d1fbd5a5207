// Turns on every part of the club's year in the demo, and gives each something to show.

export async function useTheWholeYear(server) {
  const parts = ["years", "attendance", "groups", "details", "teachers", "dues", "awards", "sharing"];
  await server.api("/club", { ...Object.fromEntries(parts.map((part) => [`uses_${part}`, true])), table_fee: 500 }, "PATCH");
  await server.api("/groups/子ども", { board: 9, paired_within: true, shown_by_rank: true }, "PUT");
  for (let member = 19; member <= 24; member++) await server.api(`/members/${member}`, { groups: ["子ども"] }, "PATCH");
  const details = { 電話: "090-0000-0000", 住所: "みどり市ことり町1-2-3\nことり荘101" };
  await server.api("/members/1", { groups: ["Aクラス", "役員"], details }, "PATCH");
  await server.api("/members/3", { teacher: true }, "PATCH");
  for (const member of [1, 3, 19, 20]) await server.api(`/room/present/${member}`, {}, "PUT");
  const { date } = await server.api("/room");
  const year = Number(date.slice(0, 4)) - (date.slice(5) < "04" ? 1 : 0);
  for (const member of [2, 4, 19]) {
    await server.api(`/members/${member}/fees/${date}`, {}, "PUT");
    await server.api(`/members/${member}/dues/${year}`, {}, "PUT");
  }
}
