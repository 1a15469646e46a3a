apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Site, plural: sites }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A web site that the operator publishes as a ConfigMap.
          type: object
          properties:
            spec:
              type: object
              required: [title]
              properties:
                title:
                  description: The heading of the page.
                  type: string
                  maxLength: 40
                replicas:
                  description: How many servers show the site.
                  type: integer
                  format: int32
                  minimum: 1
                  default: 1
                host:
                  description: The site's DNS name. The operator picks one if it is not set.
                  type: string
                language:
                  description: The language of the page.
                  type: string
                refreshSeconds:
                  description: How often a browser reloads the page.
                  type: integer
                  format: int32
            status: &status
              type: object
              properties:
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      lastTransitionTime: { type: string, format: date-time }
                      message: { type: string }
                      observedGeneration: { type: integer, format: int64 }
                      reason: { type: string }
                      status: { type: string, enum: ["True", "False", Unknown] }
                      type: { type: string }
    - name: v1alpha1
      served: true
      storage: false
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          description: A web site that the operator publishes as a ConfigMap.
          type: object
          properties:
            spec:
              type: object
              required: [title]
              properties:
                title:
                  description: The heading of the page.
                  type: string
                  maxLength: 40
                replicas:
                  description: How many servers show the site.
                  type: integer
                  format: int32
                  minimum: 1
                  default: 1
                host:
                  description: The site's DNS name. The operator picks one if it is not set.
                  type: string
                language:
                  description: The language of the page.
                  type: string
                refresh:
                  description: How often a browser reloads the page, such as `5m`.
                  type: string
            status: *status
