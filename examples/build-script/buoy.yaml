apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: buoys.harbour.example.com
spec:
  group: harbour.example.com
  names: {kind: Buoy, plural: buoys}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A floating mark in a channel.
          type: object
          required: [spec]
          properties:
            spec:
              description: Where the buoy lies, and how it is lit.
              type: object
              required: [depth]
              x-kubernetes-validations:
                - rule: self.chain > self.depth
                  message: the chain must be longer than the water is deep
              properties:
                depth: {description: The depth at high water in metres., type: integer, minimum: 1}
                chain: {description: The length of the mooring in metres., type: integer, default: 30}
                light: {description: The colour of the light., type: string, enum: [green, red, white], default: white}
