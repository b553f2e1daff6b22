name: "The bar
tiles: [1, 2
