npcs: [kael-davan, oda-brill]
