version: 1
conversions:
  - for: [Backup.spec]
    from: v1
    to: v2
    fields:
      cron: { to: schedule.cron }
      timeout: { to: schedule.timeoutSeconds, as: seconds }
      database: { to: databases, as: list }
      env: { as: name-value-list }
      compression: { values: { none: None, gzip: Gzip } }
      hooks[].cmd: { to: "hooks[].command" }
      verbose: { retired: true, note: set the log level of the controller }
      host:
        to: address
        expression: self + ':' + string(parent.?port.orValue(5432))
        back: self.split(':')[0]
      port: { to: address, back: "int(self.split(':')[1])" }
