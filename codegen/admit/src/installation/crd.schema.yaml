# The fields of a CustomResourceDefinition and their types, apart from its schemas. Values are checked in Rust.
type: object
properties:
  spec:
    type: object
    properties:
      group: &text {type: string}
      scope: *text
      preserveUnknownFields: &flag {type: boolean}
      names:
        type: object
        properties:
          kind: *text
          listKind: *text
          plural: *text
          singular: *text
          shortNames: &texts {type: array, items: *text}
          categories: *texts
      conversion:
        type: object
        properties:
          strategy: *text
          webhook:
            type: object
            properties:
              conversionReviewVersions: *texts
              clientConfig:
                type: object
                properties:
                  url: *text
                  caBundle: *text
                  service:
                    type: object
                    properties: {name: *text, namespace: *text, path: *text, port: {type: integer}}
      versions:
        type: array
        items:
          type: object
          properties:
            name: *text
            served: *flag
            storage: *flag
            deprecated: *flag
            deprecationWarning: *text
            schema:
              type: object
              properties:
                openAPIV3Schema: &anything {type: object, x-kubernetes-preserve-unknown-fields: true}
            subresources:
              type: object
              properties:
                status: {type: object}
                scale:
                  type: object
                  properties: {specReplicasPath: *text, statusReplicasPath: *text, labelSelectorPath: *text}
            additionalPrinterColumns:
              type: array
              items:
                type: object
                properties:
                  name: *text
                  type: *text
                  format: *text
                  description: *text
                  jsonPath: *text
                  priority: {type: integer}
            selectableFields:
              type: array
              items: {type: object, properties: {jsonPath: *text}}
  status: *anything
