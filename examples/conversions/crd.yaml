# A kind with two versions. conversions.yaml says what moved between them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Backup, plural: backups }
  versions:
    - name: v1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [database]
              properties:
                database: { type: string }
                cron: { type: string }
                timeout: { type: string }
                compression: { type: string, enum: [none, gzip], default: gzip }
                env: { type: object, additionalProperties: { type: string } }
                host: { type: string }
                port: { type: integer, format: int32 }
                verbose: { type: boolean }
                hooks:
                  type: array
                  items:
                    type: object
                    properties:
                      cmd: { type: string }
    - name: v2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [databases]
              properties:
                databases: { type: array, minItems: 1, items: { type: string } }
                schedule:
                  type: object
                  properties:
                    cron: { type: string }
                    timeoutSeconds: { type: integer, format: int32, minimum: 1 }
                compression: { type: string, enum: [None, Gzip, Zstd], default: Zstd }
                env:
                  type: array
                  items:
                    type: object
                    required: [name, value]
                    properties:
                      name: { type: string }
                      value: { type: string }
                address: { type: string, pattern: "^[^:]+:[0-9]+$" }
                hooks:
                  type: array
                  items:
                    type: object
                    properties:
                      command: { type: string }
                      retries: { type: integer, format: int32 }
