minimum: 80
