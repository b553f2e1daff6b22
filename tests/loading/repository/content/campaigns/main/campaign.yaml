id: main
title: Harbour Lights
scenario: first-week
characters: [smuggler, detective]
districts: [transit, heights]
