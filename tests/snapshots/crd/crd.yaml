apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.example.com}
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [room]
              x-kubernetes-validations:
                - rule: "!has(self.dimTo) || self.dimTo <= self.watts"
                  fieldPath: .dimTo
                  message: must not be more than watts
              properties:
                room:
                  description: Where the lamp is.
                  type: string
                  pattern: "^[a-z]+$"
                  x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]
                colour: {type: string, enum: [warm, cold]}
                watts: {type: integer, format: int32, maximum: 100, default: 40}
                dimTo: {type: integer, format: int32}
                pin: {type: string}
