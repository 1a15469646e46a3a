apiVersion: example.com/v1
kind: Lamp
metadata: {name: rule}
spec:
  room: attic
