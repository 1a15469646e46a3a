apiVersion: example.com/v1
kind: Lamp
metadata: {name: keywords}
spec:
  room: Hall
  colour: worm
  wats: 60
---
apiVersion: example.com/v1
kind: Lamp
metadata: {name: rule}
spec:
  room: hall
  dimTo: 50
---
apiVersion: example.com/v1
kind: Lamp
metadata: {name: secret}
spec:
  room: hall
  pin: "123"
