// Made-up input for tests.

import { scratchFile } from "./project.mjs";

/** Two users at one concert, and one of them on a walk a month later. */
export const SMALL = scratchFile(
  "small.csv",
  `id,user,taken,lat,lon,title,tags
1,ana,2024-05-01 20:00,48.85,2.35,Velvet Owls,velvet owls|concert|live|band
2,ana,2024-05-01 20:30,48.85,2.35,Velvet Owls,velvet owls|concert|live|band
3,ben,2024-05-01 21:00,48.85,2.35,Velvet Owls,velvet owls|concert|gig
4,ana,2024-06-01 10:00,48.80,2.10,Garden walk,flowers|garden
`,
);

/**
 * Large enough for the pool of parsers, with descriptions that span lines.
 * @param {number} photos
 * @returns {string} Its path.
 */
export function largeTable(photos) {
  const rows = Array.from({ length: photos }, (_, id) => {
    const outing = Math.floor(id / 12);
    const taken = new Date(1.3e12 + (outing % 3001) * 864e5 + id * 1e3).toISOString();
    const description = `"Notes on outing${outing},\n""second"" line"`;
    return `${id},user${outing % 977},${taken},${40 + (outing % 50) / 7},4.8,Photo ${id},${description},tag${outing % 4001}|walk`;
  });
  return scratchFile(`large-${photos}.csv`, `id,user,taken,lat,lon,title,description,tags\n${rows.join("\n")}\n`);
}
