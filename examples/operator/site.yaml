apiVersion: example.com/v1
kind: Site
metadata:
  name: shop
spec:
  title: The shop
  replicas: 0
