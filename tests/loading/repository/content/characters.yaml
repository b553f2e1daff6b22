characters: [smuggler, detective]
