apiVersion: example.com/v1
kind: Backup
metadata:
  name: nightly
spec:
  database: orders
  cron: 0 3 * * *
  timeout: 20m
  host: db.example.com
  port: 5433
  env: { TZ: UTC }
