version: 1
rules:
  - for: [Lamp.spec]
    fields:
      pin: {secret: true, minLength: 4}
