version: 1
rules:
  - for: [shop.v1.Order]
    fields:
      .: {required: [customer]}
