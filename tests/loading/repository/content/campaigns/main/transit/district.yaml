name: Transit
description: Docks and a bar.
location: dock
npcs: [kael-davan, oda-brill, tomas-reyk]
